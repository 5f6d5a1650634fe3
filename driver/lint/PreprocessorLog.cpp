// Watches the preprocessor.

#include "driver/lint/PreprocessorLog.h"
#include "driver/nvcc/RawTokens.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace cudatidy::lint {

bool PreprocessorLog::File::shows(unsigned Offset) const {
  return llvm::count_if(Skipped, [&](const auto &Range) {
           return Range.first <= Offset && Offset < Range.second;
         }) < Entered;
}

namespace {

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, Part Watched, PreprocessorLog &Out)
      : PP(PP), Sources(PP.getSourceManager()), Watched(Watched), Out(Out) {}

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(Id);
    if (Reason == LexedFileChangeReason::EnterFile && Entry && !isSystem(Kind))
      ++Out.Files[Entry->getName()].Entered;
  }

  void InclusionDirective(SourceLocation Loc, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    Out.Spelled.insert(Name);
    if (!File || !isIn(Part::Users, Loc))
      return;
    if (PreprocessorLog::File &From = Out.Files[Sources.getFilename(Loc)];
        From.Entered == 1)
      From.Inclusions.push_back(
          {Sources.getFileOffset(Loc),
           (isSystem(Kind) ? Name : File->getName()).str(), isSystem(Kind)});
    if (!isSystem(Kind))
      return;
    for (const Core &Each : Cores)
      if (Watched == Part::Users &&
          llvm::is_contained(llvm::split(Each.Family, ' '), Name) &&
          Included.insert(Each.Name).second)
        Out.Includes.push_back({Each.Name.str()});
    if (Included.insert(Name).second)
      Out.Includes.push_back({Name.str(), File->getName().str()});
    Out.SystemFiles.insert(File->getName());
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (isIn(Part::Users, Range.getBegin()))
      Out.Files[Sources.getFilename(Range.getBegin())].Skipped.emplace_back(
          Sources.getFileOffset(Range.getBegin()),
          Sources.getFileOffset(Range.getEnd()));
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    if (PP.isParsingIfOrElifDirective())
      note(Out.Tested, Name);
    else if (Watched == Part::Users && isUsers(Macro.getMacroInfo()) &&
             isIn(Part::Users, Name.getLocation()))
      noteExpansion(Name);
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    note(Out.Defined, Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    note(Out.Defined, Name);
  }
  void Defined(const Token &Name, const MacroDefinition &,
               SourceRange) override {
    note(Out.Tested, Name);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    note(Out.Tested, Name);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    note(Out.Tested, Name);
  }
  void If(SourceLocation Loc, SourceRange Condition,
          ConditionValueKind) override {
    noteCondition(Loc, Condition);
  }
  void Elif(SourceLocation Loc, SourceRange Condition, ConditionValueKind,
            SourceLocation) override {
    noteCondition(Loc, Condition);
  }

private:
  bool isUsers(const MacroInfo *Macro) {
    auto [Entry, IsNew] = UsersMacros.try_emplace(Macro);
    if (IsNew)
      Entry->second = Macro && !Macro->isBuiltinMacro() &&
                      !Sources.isInSystemHeader(Macro->getDefinitionLoc());
    return Entry->second;
  }

  void noteExpansion(const Token &Name) {
    const SourceLocation Loc = Sources.getExpansionLoc(Name.getLocation());
    const StringRef File = Sources.getFilename(Loc);
    if (Out.Expansions.empty() || Out.Expansions.back().File != File)
      Out.Expansions.push_back({File.str()});
    Out.Expansions.back().All.push_back(
        {Name.getIdentifierInfo()->getName().str(),
         Sources.getFileOffset(Loc)});
  }

  /// The command line's macros belong to neither part.
  bool isIn(Part Which, SourceLocation Loc) const {
    Loc = Sources.getExpansionLoc(Loc);
    return Sources.isInSystemHeader(Loc) == (Which == Part::System) &&
           Sources.getFileEntryRefForID(Sources.getFileID(Loc));
  }

  void note(llvm::StringMap<unsigned> &Names, const Token &Name) {
    if (isIn(Watched, Name.getLocation()))
      Names.try_emplace(Name.getIdentifierInfo()->getName(),
                        Out.Includes.size());
  }

  /// A name that is no macro counts as 0 in a condition, with no callback.
  void noteCondition(SourceLocation Loc, SourceRange Condition) {
    if (!isIn(Watched, Loc))
      return;
    const std::string Text(Lexer::getSourceText(
        Sources.getExpansionRange(SourceRange(Loc, Condition.getEnd())),
        Sources, PP.getLangOpts()));
    for (const nvcc::RawToken &Word : nvcc::rawTokens(Text))
      if (Word.Kind == tok::raw_identifier)
        Out.Tested.try_emplace(Word.Text, Out.Includes.size());
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  Part Watched;
  PreprocessorLog &Out;
  llvm::StringSet<> Included;
  llvm::DenseMap<const MacroInfo *, bool> UsersMacros;
};

} // namespace

void logPreprocessor(Preprocessor &PP, Part Watched, PreprocessorLog &Out) {
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, Watched, Out));
}

namespace {

/// An action on the tree, as only those load a precompiled header's macros.
class Skim : public ASTFrontendAction, DependencyDirectivesGetter {
public:
  Skim(bool EnterSystem, SourceCache &Files)
      : EnterSystem(EnterSystem), Files(Files) {}

  PreprocessorLog Out;

private:
  using Directive = SourceCache::Directive;

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.setDependencyDirectivesGetter(*this);
    PP.SetMacroExpansionOnlyInDirectives();
    logPreprocessor(PP, Part::Users, Out);
    PP.IgnorePragmas();
    PP.EnterMainSourceFile();
    PP.LexTokensUntilEOF();
  }

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return nullptr;
  }

  std::optional<ArrayRef<Directive>> operator()(FileEntryRef File) override {
    if (EnterSystem || !Out.SystemFiles.contains(File.getName()))
      return Files.directivesOf(File.getName());
    return SourceCache::noDirectives();
  }

  bool EnterSystem;
  SourceCache &Files;
};

} // namespace

PreprocessorLog skim(const CompilerInvocation &Invocation, bool EnterSystem,
                     SourceCache &Files) {
  const llvm::TimeTraceScope Timed("Skim");
  Skim Action(EnterSystem, Files);
  Errors Ignored;
  execute(Invocation, Action, Files, Ignored);
  return std::move(Action.Out);
}

} // namespace cudatidy::lint
