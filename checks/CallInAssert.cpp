// Reports a CUDA call that NDEBUG removes with its assert.

#include "analysis/models/Table.h"
#include "checks/HostWords.h"
#include "clang/Lex/Preprocessor.h"

namespace cudatidy {
namespace {

/// How often \p Macro names \p Parameter, other than to make a string of it.
int evaluationsOf(const IdentifierInfo *Parameter, const MacroInfo *Macro) {
  int Count = 0;
  bool IsQuoted = false;
  for (const Token &Each : Macro->tokens()) {
    Count += !IsQuoted && Each.getIdentifierInfo() == Parameter;
    IsQuoted = Each.is(tok::hash);
  }
  return Count;
}

class CallInAssertCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    Code = &Unit.program();
    Api = models::Table();
    const SourceManager &Sources = Code->context().getSourceManager();
    llvm::DenseSet<SourceLocation> Seen;
    llvm::DenseSet<FileID> Expansions;
    for (const FunctionDecl *Function : Code->functions())
      if (runsOnHost(Function))
        walk(Function, [&](const Stmt *Node) {
          // Even under NDEBUG an assert leaves a node.
          const SourceLocation Loc = Node->getBeginLoc();
          if (Loc.isMacroID() &&
              Expansions.insert(Sources.getFileID(Loc)).second &&
              !Sources.isMacroArgExpansion(Loc) &&
              Sources.isInSystemMacro(Loc)) {
            const CharSourceRange Use = Sources.getImmediateExpansionRange(Loc);
            const SourceLocation Name = assertAround(Use.getBegin(), Sources);
            if (Name.isValid() && Seen.insert(Name).second)
              search(Name, Sources);
          }
          return true;
        });
  }

  /// The name `assert` in the user's code or macro whose expansion holds \p
  /// Loc.
  SourceLocation assertAround(SourceLocation Loc,
                              const SourceManager &Sources) const {
    while (Loc.isMacroID() && Sources.isInSystemMacro(Loc))
      Loc = Sources.getImmediateExpansionRange(Loc).getBegin();
    const char *Text = Sources.getCharacterData(Sources.getSpellingLoc(Loc));
    return StringRef(Text, Lexer::MeasureTokenLength(
                               Sources.getSpellingLoc(Loc), Sources,
                               Code->context().getLangOpts())) == "assert"
               ? Loc
               : SourceLocation();
  }

  /// Reads the arguments of the macro named at \p Name as text, since NDEBUG
  /// keeps them from the parser.
  void search(SourceLocation Name, const SourceManager &Sources) {
    const LangOptions &Language = Code->context().getLangOpts();
    const MacroInfo *Outer = nullptr;
    SourceLocation OuterName;
    if (Name.isMacroID() && !Sources.isMacroArgExpansion(Name)) {
      OuterName = Sources.getImmediateExpansionRange(Name).getBegin();
      Outer = preprocessor().getMacroInfo(preprocessor().getIdentifierInfo(
          Lexer::getImmediateMacroName(Name, Sources, Language)));
    }
    llvm::SmallDenseMap<const IdentifierInfo *, int> Uses;
    std::optional<Token> Previous;
    int Depth = 0;
    for (auto Next = Lexer::findNextToken(Sources.getSpellingLoc(Name), Sources,
                                          Language);
         Next && Next->isNot(tok::eof);
         Next = Lexer::findNextToken(Next->getLocation(), Sources, Language)) {
      Depth += Next->is(tok::l_paren) - Next->is(tok::r_paren);
      if (Depth <= 0)
        break;
      if (Next->is(tok::raw_identifier))
        ++Uses[preprocessor().getIdentifierInfo(Next->getRawIdentifier())];
      if (Next->is(tok::l_paren) && Previous &&
          Previous->is(tok::raw_identifier) &&
          hasEffects(Previous->getRawIdentifier()))
        report(
            Finding(Previous->getLocation(),
                    formatv("'{0}' is called inside 'assert', so a build with "
                            "NDEBUG does not call it",
                            Previous->getRawIdentifier())));
      Previous = Next;
    }
    if (Outer && llvm::any_of(Outer->params(), [&](const IdentifierInfo *Each) {
          return Uses.contains(Each) &&
                 Uses[Each] >= evaluationsOf(Each, Outer);
        }))
      search(OuterName, Sources);
  }

  bool hasEffects(StringRef Name) const {
    const IdentifierInfo *Word = preprocessor().getIdentifierInfo(Name);
    // The libraries rename many functions with a macro.
    for (int Step = 0; Step < 2; ++Step)
      if (const MacroInfo *Alias = preprocessor().getMacroInfo(Word);
          Alias && Alias->isObjectLike())
        for (const Token &Each : Alias->tokens())
          if (Each.is(tok::identifier) &&
              Each.getIdentifierInfo()->getName().starts_with(Name))
            Word = Each.getIdentifierInfo();
    return llvm::any_of(Code->context().getTranslationUnitDecl()->lookup(Word),
                        [&](const NamedDecl *Found) {
                          return hasEffects(Found->getAsFunction(), true);
                        });
  }

  /// A user's function counts if it returns a status and makes or changes
  /// something; one that only looks is a debug build's extra care.
  bool hasEffects(const FunctionDecl *Function, bool LooksInside) const {
    if (const models::Function *Row = Api.find(Function))
      return Row->Status != models::Library::None &&
             !llvm::is_contained({models::Effect::Query,
                                  models::Effect::TakeLastError,
                                  models::Effect::PeekLastError},
                                 Row->Does) &&
             (LooksInside ||
              llvm::is_contained(
                  {models::Effect::Acquire, models::Effect::Reallocate,
                   models::Effect::Release, models::Effect::Fill,
                   models::Effect::Compute, models::Effect::Launch,
                   models::Effect::Callback},
                  Row->Does));
    bool Found = false;
    const FunctionDecl *Definition =
        LooksInside ? Code->definitionOf(Function) : nullptr;
    if (Definition && models::statusLibrary(Definition->getReturnType()) !=
                          models::Library::None)
      walk(Definition, [&](const Stmt *Node) {
        const auto *Call = dyn_cast<CallExpr>(Node);
        Found |= isa<CUDAKernelCallExpr>(Node) ||
                 (Call && hasEffects(calleeOf(Call), false));
        return !Found;
      });
    return Found;
  }

  const Program *Code = nullptr;
  models::Table Api;
};

} // namespace

DEFINE_CHECK(CallInAssert)

} // namespace cudatidy
