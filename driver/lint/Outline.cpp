// Watches the preprocessor.

#include "driver/lint/Outline.h"
#include "driver/nvcc/RawTokens.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace cudatidy::lint {

bool Outline::File::shows(unsigned Offset) const {
  return llvm::count_if(Skipped, [&](const auto &Range) {
           return Range.first <= Offset && Offset < Range.second;
         }) < Entered;
}

namespace {

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, Part Watched, Outline &Out)
      : PP(PP), Sources(PP.getSourceManager()), Watched(Watched), Out(Out) {}

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(Id);
    if (Reason == LexedFileChangeReason::EnterFile && Entry && !isSystem(Kind))
      if (Outline::File &File = Out.Files[Entry->getName()]; !File.Entered++)
        File.First = Id;
  }

  void InclusionDirective(SourceLocation Loc, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    Out.Spelled.insert(Name);
    if (!File || !isSystem(Kind) || !isIn(Part::Users, Loc))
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
    else if (Watched == Part::Users && Macro.getMacroInfo() &&
             !Macro.getMacroInfo()->isBuiltinMacro() &&
             !Sources.isLoadedSourceLocation(
                 Macro.getMacroInfo()->getDefinitionLoc()) &&
             isIn(Part::Users, Name.getLocation()))
      Out.Expansions[Name.getIdentifierInfo()->getName()].push_back(
          Sources.getExpansionLoc(Name.getLocation()));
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
  Outline &Out;
  llvm::StringSet<> Included;
};

} // namespace

void recordOutline(Preprocessor &PP, Part Watched, Outline &Out) {
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, Watched, Out));
}

namespace {

/// An action on the tree, as only those load a precompiled header's macros.
class Skim : public ASTFrontendAction, DependencyDirectivesGetter {
public:
  explicit Skim(bool EnterSystem) : EnterSystem(EnterSystem) {}

  Outline Out;

private:
  using Directive = dependency_directives_scan::Directive;

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    if (!EnterSystem)
      PP.setDependencyDirectivesGetter(*this);
    PP.SetMacroExpansionOnlyInDirectives();
    recordOutline(PP, Part::Users, Out);
    PP.IgnorePragmas();
    PP.EnterMainSourceFile();
    PP.LexTokensUntilEOF();
  }

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return nullptr;
  }

  /// Stands in for the text of each system header with no directive at all.
  std::optional<ArrayRef<Directive>> operator()(FileEntryRef File) override {
    static const Directive End(dependency_directives_scan::pp_eof, {});
    if (!Out.SystemFiles.contains(File.getName()))
      return std::nullopt;
    return ArrayRef(End);
  }

  bool EnterSystem;
};

} // namespace

Outline skim(const CompilerInvocation &Invocation, bool EnterSystem,
             cache::Recorder &Files) {
  const llvm::TimeTraceScope Timed("Skim");
  Skim Action(EnterSystem);
  Errors Ignored;
  execute(Invocation, Action, Files, Ignored);
  return std::move(Action.Out);
}

} // namespace cudatidy::lint
