// Descends through the includes at the head of each file.

#include "driver/lint/Prefix.h"
#include "driver/nvcc/RawTokens.h"
#include "clang/Lex/Preprocessor.h"
#include <set>

using namespace clang;

namespace cudatidy::lint {

/// Less text than this is parsed about as quickly as a layer is loaded.
constexpr uint64_t BytesWorthALayer = 128 << 10;

namespace {

/// What a file does before it declares, defines or tests anything.
struct Head {
  std::string Guard;
  std::vector<unsigned> Includes; ///< By their offsets.
};

class Planner {
public:
  Planner(const PreprocessorLog &Users, SourceCache &Files)
      : Users(Users), Files(Files) {}

  /// Returns false if nothing after this file can be precompiled either.
  bool descend(StringRef File);

  std::vector<Stage> Stages;

private:
  bool take(LeadingInclude Include, bool IsSystem);
  bool addSize(StringRef File);
  ArrayRef<PreprocessorLog::Inclusion> inclusionsIn(StringRef File) const;
  llvm::sys::fs::UniqueID idOf(StringRef File) const {
    const auto Status = Files.status(File);
    return Status ? Status->getUniqueID() : llvm::sys::fs::UniqueID();
  }

  const PreprocessorLog &Users;
  SourceCache &Files;
  std::set<llvm::sys::fs::UniqueID> Open, Counted;
  std::vector<std::string> Guards;
  Stage Next;
  uint64_t NextBytes = 0;
};

} // namespace

static Head headOf(StringRef Source) {
  const std::string Text =
      Source
          .take_front(Lexer::ComputePreamble(Source, nvcc::rawLanguage()).Size)
          .str();
  const std::vector<nvcc::RawToken> All = nvcc::rawTokens(Text);
  Head Found;
  StringRef Tested;
  for (ArrayRef<nvcc::RawToken> Rest = All; !Rest.empty();) {
    const ArrayRef<nvcc::RawToken> Line = nvcc::takeStretch(Rest);
    if (Line.size() < 3 || Line[0].Kind != tok::hash)
      break;
    const StringRef Directive = Line[1].Text, Word = Line[2].Text;
    if (Directive == "include")
      Found.Includes.push_back(Line[0].Text.data() - Text.data());
    else if (Directive == "ifndef" && Tested.empty())
      Tested = Word;
    else if (Directive == "define" && Word == Tested && Line.size() == 3)
      Found.Guard = Word;
    else if (Directive != "pragma" || Word != "once")
      break;
  }
  return Found;
}

ArrayRef<PreprocessorLog::Inclusion>
Planner::inclusionsIn(StringRef File) const {
  const auto Entry = Users.Files.find(File);
  if (Entry == Users.Files.end())
    return {};
  return Entry->second.Inclusions;
}

/// Counts \p File with all that it is the first to include. False if that leads
/// back to an open file, which a layer would then read in the wrong place.
bool Planner::addSize(StringRef File) {
  if (Open.count(idOf(File)))
    return false;
  if (const auto Status = Files.status(File);
      Status && Counted.insert(idOf(File)).second) {
    NextBytes += Status->getSize();
    return llvm::all_of(inclusionsIn(File),
                        [&](const PreprocessorLog::Inclusion &Each) {
                          return Each.IsSystem || addSize(Each.Header);
                        });
  }
  return true;
}

bool Planner::take(LeadingInclude Include, bool IsSystem) {
  const std::string &Header = Include.Header;
  if (!IsSystem && !Counted.count(idOf(Header))) {
    if (!descend(Header) || !addSize(Header))
      return false;
    // The header now stands for what it includes.
    auto IsInside = [&](const LeadingInclude &Each) {
      return Each.Includer == Header;
    };
    llvm::erase_if(Next.Includes, IsInside);
    for (const Stage &Earlier : Stages)
      llvm::copy_if(Earlier.Includes, std::back_inserter(Next.Inner), IsInside);
  }
  Next.Includes.push_back(std::move(Include));
  if (NextBytes >= BytesWorthALayer) {
    Next.Guards = Guards;
    Stages.push_back(std::exchange(Next, {}));
    NextBytes = 0;
  }
  return true;
}

bool Planner::descend(StringRef File) {
  constexpr size_t MostStages = 8;
  const auto Text = Files.getBufferForFile(File);
  if (!Text || !Open.insert(idOf(File)).second)
    return false;
  const Head First = headOf((*Text)->getBuffer());
  Guards.push_back(First.Guard);
  for (const auto &[Offset, Found] :
       llvm::zip(First.Includes, inclusionsIn(File))) {
    if (Offset != Found.Offset)
      break;
    if (Stages.size() >= MostStages ||
        !take({File.str(), Offset, Found.Header}, Found.IsSystem))
      return false;
  }
  Guards.pop_back();
  Open.erase(idOf(File));
  return true;
}

std::vector<Stage> stagesOf(StringRef Main, const PreprocessorLog &Users,
                            SourceCache &Files) {
  Planner Plan(Users, Files);
  Plan.descend(Main);
  return std::move(Plan.Stages);
}

namespace {

class Passer : public PPCallbacks, public DependencyDirectivesGetter {
public:
  Passer(std::vector<LeadingInclude> Done, const SourceManager &Sources)
      : Done(std::move(Done)), Sources(Sources) {}

  void InclusionDirective(SourceLocation Loc, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    const size_t Before = Done.size();
    if (Before > 0)
      llvm::erase(Done, LeadingInclude{Sources.getFilename(Loc).str(),
                                       Sources.getFileOffset(Loc)});
    IsPassing = Done.size() < Before;
  }

  std::optional<ArrayRef<SourceCache::Directive>>
  operator()(FileEntryRef) override {
    return std::exchange(IsPassing, false)
               ? std::optional(SourceCache::noDirectives())
               : std::nullopt;
  }

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return nullptr;
  }

private:
  std::vector<LeadingInclude> Done;
  const SourceManager &Sources;
  bool IsPassing = false;
};

} // namespace

void passOver(std::vector<LeadingInclude> Done, Preprocessor &PP) {
  auto Watcher =
      std::make_unique<Passer>(std::move(Done), PP.getSourceManager());
  PP.setDependencyDirectivesGetter(*Watcher);
  PP.addPPCallbacks(std::move(Watcher));
}

} // namespace cudatidy::lint
