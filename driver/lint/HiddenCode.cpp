// Lists the code in false conditions, and asks which targets would show it.

#include "driver/lint/HiddenCode.h"
#include "driver/nvcc/RawTokens.h"
#include "driver/nvcc/Translate.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Options.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/BitVector.h"

namespace cudatidy::lint {
namespace {

/// Tells on which sides the code at a place runs.
class Sides {
public:
  Sides(const Program &Code, ArrayRef<std::string> Wanted);

  void addAt(SourceLocation Loc, HiddenCode &Hidden) const;

private:
  struct Body {
    SourceLocation End;
    bool Host = false;
    bool Device = false;
  };
  void add(const FunctionDecl *Function, bool IsReached);

  const SourceManager &Sources;
  std::map<SourceLocation, Body> Bodies; ///< Outermost ones, by beginning.
};

} // namespace

Sides::Sides(const Program &Code, ArrayRef<std::string> Wanted)
    : Sources(Code.context().getSourceManager()) {
  llvm::SetVector<const FunctionDecl *> Reached;
  for (const FunctionDecl *Function : Code.functions()) {
    const SourceLocation Loc = Sources.getExpansionLoc(Function->getLocation());
    if (Sources.isInMainFile(Loc) ||
        (!Function->isDependentContext() &&
         !isDiscardableGVALinkage(
             Code.context().GetGVALinkageForFunction(Function))) ||
        (!Wanted.empty() &&
         llvm::is_contained(Wanted, nvcc::realPath(Sources.getFilename(Loc)))))
      Reached.insert(Function);
  }
  for (size_t I = 0; I < Reached.size(); ++I)
    Reached.insert_range(Code.usedBy(Reached[I]));
  for (const FunctionDecl *Function : Code.functions())
    add(Function, Reached.contains(Function));
}

void Sides::add(const FunctionDecl *Function, bool IsReached) {
  const FunctionDecl *Outermost = Function;
  while (const auto *Outer = dyn_cast_or_null<FunctionDecl>(
             Outermost->getParentFunctionOrMethod()))
    Outermost = Outer;
  const CharSourceRange Range =
      Sources.getExpansionRange(patternOf(Outermost)->getSourceRange());
  Body &Entry = Bodies[Range.getBegin()];
  Entry.End = Range.getEnd();
  const auto *Marked = Function->getAttr<CUDADeviceAttr>();
  // A lambda with no mark runs where the function around it does.
  if (!IsReached ||
      (Outermost != Function && (!Marked || Marked->isImplicit())))
    return;
  const bool Device = Marked || Function->hasAttr<CUDAGlobalAttr>();
  Entry.Device |= Device;
  Entry.Host |= !Device || Function->hasAttr<CUDAHostAttr>();
}

void Sides::addAt(SourceLocation Loc, HiddenCode &Hidden) const {
  auto Entry = Bodies.upper_bound(Loc);
  const bool InBody = Entry != Bodies.begin() && Loc < (--Entry)->second.End;
  Hidden.RunsOnHost |= !InBody || Entry->second.Host;
  Hidden.RunsOnDevice |= !InBody || Entry->second.Device;
}

/// Calls \p Visit at the start of each stretch of code and at each `#include`,
/// and with the name at each `#define`.
static void
forEachStretch(const std::string &Text,
               llvm::function_ref<void(unsigned, StringRef)> Visit) {
  const std::vector<nvcc::RawToken> Tokens = nvcc::rawTokens(Text);
  bool InCode = false;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    if (!Tokens[I].StartsLine)
      continue;
    const auto Offset =
        static_cast<unsigned>(Tokens[I].Text.data() - Text.data());
    const bool WasInCode = std::exchange(InCode, Tokens[I].Kind != tok::hash);
    const StringRef Directive =
        !InCode && I + 2 < Tokens.size() ? Tokens[I + 1].Text : "";
    if ((InCode && !WasInCode) || Directive == "include")
      Visit(Offset, "");
    else if (Directive == "define")
      Visit(Offset, Tokens[I + 2].Text);
  }
}

std::vector<HiddenCode> findHiddenCode(const Program &Code, const Outline &Seen,
                                       ArrayRef<std::string> Wanted) {
  if (llvm::none_of(Seen.Tested.keys(), [](StringRef Macro) {
        return Macro.starts_with("__CUDA_ARCH");
      }))
    return {};
  const SourceManager &Sources = Code.context().getSourceManager();
  const Sides Where(Code, Wanted);
  std::vector<HiddenCode> Found;
  for (const auto &[Name, File] : Seen.Files) {
    const SourceLocation Start = Sources.getLocForStartOfFile(File.First);
    if (File.Skipped.empty() || !Code.isUserCode(Start))
      continue;
    const StringRef Text = Sources.getBufferData(File.First);
    for (const auto &Range : std::set(File.Skipped.begin(), File.Skipped.end()))
      forEachStretch(
          Text.slice(Range.first, Range.second).str(),
          [&, &Name = Name, &File = File](unsigned Offset, StringRef Macro) {
            HiddenCode Hidden{Name.str(), Range.first + Offset};
            Hidden.Line = Sources.getLineNumber(File.First, Hidden.Offset);
            if (Macro.empty())
              Where.addAt(Start.getLocWithOffset(Hidden.Offset), Hidden);
            else if (const auto Uses = Seen.Expansions.find(Macro);
                     Uses != Seen.Expansions.end())
              for (const SourceLocation Use : Uses->second)
                Where.addAt(Use, Hidden);
            if ((Hidden.RunsOnHost || Hidden.RunsOnDevice) &&
                !File.shows(Hidden.Offset))
              Found.push_back(std::move(Hidden));
          });
  }
  return Found;
}

/// Changes only the macros, so that the first parse's precompiled headers do.
static CompilerInvocation pretending(StringRef Target, StringRef Real,
                                     CompilerInvocation Invocation) {
  auto Feature = [](StringRef Name) {
    return ("__CUDA_ARCH_FEAT_SM" + Name.drop_front(3).rtrim('a') + "_ALL")
        .str();
  };
  PreprocessorOptions &Macros = Invocation.getPreprocessorOpts();
  Macros.addMacroUndef("__CUDA_ARCH__");
  Macros.addMacroUndef(Feature(Real));
  if (Target != nvcc::HostTarget)
    Macros.addMacroDef(
        ("__CUDA_ARCH__=" + Target.drop_front(3).rtrim("af") + "0").str());
  if (Target.ends_with("a"))
    Macros.addMacroDef(Feature(Target));
  return Invocation;
}

std::vector<std::string> targetsThatShow(std::vector<HiddenCode> Hidden,
                                         ArrayRef<std::string> Targets,
                                         const CompilerInvocation &Invocation,
                                         Skimmer &Skims) {
  std::vector<llvm::BitVector> Shown(Targets.size(),
                                     llvm::BitVector(Hidden.size()));
  for (size_t T = 1; T < Targets.size(); ++T) {
    const auto Runs = Targets[T] == nvcc::HostTarget
                          ? &HiddenCode::RunsOnHost
                          : &HiddenCode::RunsOnDevice;
    if (llvm::none_of(Hidden, std::mem_fn(Runs)))
      continue;
    Outline Seen = Skims.skim(pretending(Targets[T], Targets[0], Invocation),
                              /*EnterSystem=*/true);
    for (const auto &[I, Each] : llvm::enumerate(Hidden))
      Shown[T][I] = Each.*Runs && Seen.Files[Each.File].shows(Each.Offset);
  }
  std::vector<std::string> Chosen;
  while (true) {
    const auto Most = llvm::max_element(
        Shown, [](auto &A, auto &B) { return A.count() < B.count(); });
    if (Most == Shown.end() || Most->none())
      return Chosen;
    Chosen.push_back(Targets[Most - Shown.begin()]);
    const HiddenCode &Example = Hidden[Most->find_first()];
    project::explain(Chosen.back() + " runs other code, as at " + Example.File +
                     ":" + Twine(Example.Line));
    const llvm::BitVector Done = *Most;
    for (llvm::BitVector &Each : Shown)
      Each.reset(Done);
  }
}

} // namespace cudatidy::lint
