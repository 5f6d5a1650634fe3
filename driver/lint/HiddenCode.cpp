// Lists the code in false conditions, and asks which targets would show it.

#include "driver/lint/HiddenCode.h"
#include "analysis/models/Table.h"
#include "driver/lint/Locations.h"
#include "driver/nvcc/Architectures.h"
#include "driver/nvcc/RawTokens.h"
#include "driver/nvcc/Translate.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Options.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/BitVector.h"

namespace cudatidy::lint {
namespace {

using Tokens = ArrayRef<nvcc::RawToken>;

/// A place in a file, however often that is included.
using Spot = std::pair<const FileEntry *, unsigned>;
using SpotsOfMacros = llvm::StringMap<std::vector<Spot>>;

/// Tells on which sides the code at a place runs.
class Sides {
public:
  Sides(const Program &Code, ArrayRef<std::string> Wanted);

  /// Outside all functions, code may matter to any kernel, and to the host if
  /// \p HasHostCode. In a function for both sides, the host's arm is mostly
  /// plain arithmetic, and matters only if it \p UsesApi.
  void addAt(Spot Loc, bool HasHostCode, bool UsesApi,
             HiddenCode &Hidden) const;

  /// Whether \p Code allocates, releases, launches or has a status to check.
  bool usesApi(Tokens Code) const;

private:
  struct Body {
    Spot End;
    bool Host = false;
    bool Device = false;
  };
  void add(const FunctionDecl *Function, bool IsReached);

  ASTContext &Context;
  const SourceManager &Sources;
  const models::Table Api;
  std::map<Spot, Body> Bodies; ///< Outermost ones, by beginning.
};

} // namespace

Sides::Sides(const Program &Code, ArrayRef<std::string> Wanted)
    : Context(Code.context()), Sources(Context.getSourceManager()) {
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
  auto SpotOf = [&](SourceLocation Loc) {
    const auto [File, Offset] = Sources.getDecomposedLoc(Loc);
    return Spot(Sources.getFileEntryForID(File), Offset);
  };
  Body &Entry = Bodies[SpotOf(Range.getBegin())];
  Entry.End = SpotOf(Range.getEnd());
  const bool Device =
      isMarked<CUDADeviceAttr>(Function) || isMarked<CUDAGlobalAttr>(Function);
  // A lambda with no mark runs where the function around it does.
  if (!IsReached || (Outermost != Function && !Device))
    return;
  Entry.Device |= Device || Function->isConstexpr();
  Entry.Host |= !Device || isMarked<CUDAHostAttr>(Function);
}

bool Sides::usesApi(Tokens Code) const {
  auto Matters = [&](const NamedDecl *Named) {
    const FunctionDecl *Function = Named->getAsFunction();
    const models::Function *Row = Api.find(Function);
    return (Row && Row->Resource != models::Family::None) ||
           (Function && models::statusLibrary(Function->getReturnType()) !=
                            models::Library::None);
  };
  return llvm::any_of(Code, [&](const nvcc::RawToken &Token) {
    return llvm::is_contained<StringRef>({"new", "delete", "<<<"},
                                         Token.Text) ||
           (Token.Kind == tok::raw_identifier &&
            llvm::any_of(Context.getTranslationUnitDecl()->lookup(
                             &Context.Idents.get(Token.Text)),
                         Matters));
  });
}

void Sides::addAt(Spot Loc, bool HasHostCode, bool UsesApi,
                  HiddenCode &Hidden) const {
  const auto Entry = std::make_reverse_iterator(Bodies.upper_bound(Loc));
  const bool InBody = Entry != Bodies.rend() &&
                      Entry->first.first == Loc.first &&
                      Loc < Entry->second.End;
  Hidden.RunsOnHost |=
      InBody ? Entry->second.Host && (UsesApi || !Entry->second.Device)
             : HasHostCode;
  Hidden.RunsOnDevice |= !InBody || Entry->second.Device;
}

/// Whether \p Code, outside any function, defines one that runs on the host.
static bool definesHostFunction(Tokens Code) {
  bool ForDevice = false, ForHost = false, HasParameters = false;
  int Depth = 0;
  for (const nvcc::RawToken &Token : Code) {
    ForDevice |= Token.Text == "__device__" || Token.Text == "__global__";
    ForHost |= Token.Text == "__host__";
    // The stretch began inside a function, whose head is judged elsewhere.
    if (Depth == 0 && llvm::is_contained<StringRef>(
                          {"for", "if", "while", "switch"}, Token.Text))
      return false;
    HasParameters |= Token.Kind == tok::r_paren;
    if (Depth == 0 && Token.Kind == tok::l_brace && HasParameters &&
        (ForHost || !ForDevice))
      return true;
    // Only the braces of a function count, so that a class is looked into.
    if (Token.Kind == tok::l_brace && HasParameters)
      ++Depth;
    else if (Token.Kind == tok::r_brace && Depth > 0)
      --Depth;
    if (Depth == 0 && (Token.Kind == tok::semi || Token.Kind == tok::r_brace))
      ForDevice = ForHost = HasParameters = false;
  }
  return false;
}

/// Whether \p Body holds nothing but marks such as `__restrict__`.
static bool isOnlyMarks(Tokens Body) {
  return llvm::all_of(Body, [](const nvcc::RawToken &Token) {
    return Token.Text.starts_with("__") || Token.Text == "inline";
  });
}

static void addSidesOf(Tokens Stretch, Spot Loc, const Sides &Where,
                       const SpotsOfMacros &Expanded, HiddenCode &Hidden) {
  if (Stretch.front().Kind != tok::hash)
    return Where.addAt(Loc, definesHostFunction(Stretch),
                       Where.usesApi(Stretch), Hidden);
  const StringRef Directive = Stretch.size() > 2 ? Stretch[1].Text : "";
  if (Directive == "include")
    return Where.addAt(Loc, true, true, Hidden);
  if (Directive != "define" || isOnlyMarks(Stretch.drop_front(3)))
    return;
  if (const auto Uses = Expanded.find(Stretch[2].Text);
      Uses != Expanded.end()) {
    const bool UsesApi = Where.usesApi(Stretch);
    for (const Spot &Use : Uses->second)
      Where.addAt(Use, false, UsesApi, Hidden);
  }
}

static SpotsOfMacros expansionsIn(const PreprocessorLog &Seen,
                                  FileManager &Files) {
  SpotsOfMacros Found;
  for (const auto &[Name, All] : Seen.Expansions)
    if (const OptionalFileEntryRef File = Files.getOptionalFileRef(Name))
      for (const auto &[Macro, Offset] : All)
        Found[Macro].emplace_back(&File->getFileEntry(), Offset);
  return Found;
}

std::vector<HiddenCode> findHiddenCode(const Program &Code,
                                       const PreprocessorLog &Seen,
                                       ArrayRef<std::string> Wanted) {
  if (llvm::none_of(Seen.Tested.keys(), [](StringRef Macro) {
        return Macro.starts_with("__CUDA_ARCH");
      }))
    return {};
  SourceManager &Sources = Code.context().getSourceManager();
  const Sides Where(Code, Wanted);
  const SpotsOfMacros Expanded = expansionsIn(Seen, Sources.getFileManager());
  std::vector<HiddenCode> Found;
  for (const auto &[Name, File] : Seen.Files) {
    const FileID Id = File.Skipped.empty() ? FileID() : open(Name, Sources);
    if (Id.isInvalid() || !Code.isUserCode(Sources.getLocForStartOfFile(Id)))
      continue;
    for (const auto &[Begin, End] :
         std::set(File.Skipped.begin(), File.Skipped.end())) {
      const std::string Text(Sources.getBufferData(Id).slice(Begin, End));
      const std::vector<nvcc::RawToken> All = nvcc::rawTokens(Text);
      for (Tokens Rest = All; !Rest.empty();) {
        const unsigned Offset = Rest[0].Text.data() - Text.data() + Begin;
        HiddenCode Hidden{Name.str(), Offset,
                          Sources.getLineNumber(Id, Offset)};
        addSidesOf(nvcc::takeStretch(Rest),
                   {Sources.getFileEntryForID(Id), Offset}, Where, Expanded,
                   Hidden);
        if ((Hidden.RunsOnHost || Hidden.RunsOnDevice) && !File.shows(Offset))
          Found.push_back(std::move(Hidden));
      }
    }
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
  for (const StringRef Macro : nvcc::specificMacrosOf(Real))
    Macros.addMacroUndef(Macro.split('=').first);
  for (const StringRef Macro : nvcc::specificMacrosOf(Target))
    Macros.addMacroDef(Macro);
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
                                         SourceCache &Files) {
  std::vector<llvm::BitVector> Shown(Targets.size(),
                                     llvm::BitVector(Hidden.size()));
  for (size_t T = 1; T < Targets.size(); ++T) {
    const auto Runs = Targets[T] == nvcc::HostTarget
                          ? &HiddenCode::RunsOnHost
                          : &HiddenCode::RunsOnDevice;
    if (llvm::none_of(Hidden, std::mem_fn(Runs)))
      continue;
    PreprocessorLog Seen = skim(pretending(Targets[T], Targets[0], Invocation),
                                /*EnterSystem=*/true, Files);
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
    const llvm::BitVector Done =
        std::exchange(*Most, llvm::BitVector(Hidden.size()));
    for (llvm::BitVector &Each : Shown)
      Each.reset(Done);
  }
}

} // namespace cudatidy::lint
