#include "analysis/Wholeness.h"
#include "analysis/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"

namespace cudatidy {

/// The text from the token at \p Begin to the token at \p End, both included.
static StringRef textBetween(SourceLocation Begin, SourceLocation End,
                             const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  return Lexer::getSourceText(
      Sources.getExpansionRange(SourceRange(Begin, End)), Sources,
      Context.getLangOpts());
}

/// Whether anything but semicolons stands between two tokens.
static bool hasGap(SourceLocation After, SourceLocation Before,
                   const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  After = Sources.getExpansionRange(After).getEnd();
  Before = Sources.getExpansionLoc(Before);
  while (std::optional<Token> Next =
             Lexer::findNextToken(After, Sources, Context.getLangOpts())) {
    After = Next->getLocation();
    if (Next->is(tok::eof) || !Sources.isBeforeInTranslationUnit(After, Before))
      return false;
    if (Next->isNot(tok::semi))
      return true;
  }
  return false;
}

/// The parser drops a statement that it cannot read and leaves no mark, so the
/// only trace is text that belongs to no statement.
static bool lostStatement(const CompoundStmt *Block,
                          const ASTContext &Context) {
  SourceLocation Last = Block->getLBracLoc();
  for (const Stmt *Child : Block->body()) {
    if (hasGap(Last, Child->getBeginLoc(), Context))
      return true;
    Last = Child->getEndLoc();
  }
  const SourceLocation End = Block->getRBracLoc();
  return hasGap(Last, End, Context) ||
         (End.isFileID() && textBetween(End, End, Context) != "}");
}

static bool isDamaged(const Stmt *Node, const ASTContext &Context) {
  if (const auto *E = dyn_cast<Expr>(Node))
    return E->containsErrors();
  if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
    return llvm::any_of(Declarations->decls(),
                        std::mem_fn(&Decl::isInvalidDecl));
  if (const auto *Empty = dyn_cast<NullStmt>(Node)) {
    const SourceLocation Loc = Empty->getSemiLoc();
    return Loc.isFileID() && textBetween(Loc, Loc, Context) != ";";
  }
  const auto *Block = dyn_cast<CompoundStmt>(Node);
  return Block && lostStatement(Block, Context);
}

bool hidesCode(const FunctionDecl *Definition) {
  const ASTContext &Context = Definition->getASTContext();
  const Stmt *Body = Definition->getBody();
  if (Definition->isInvalidDecl() ||
      textBetween(Body->getBeginLoc(), Body->getEndLoc(), Context)
          .contains("__CUDA_ARCH__"))
    return true;
  // An instantiation lacks the statements that `if constexpr` discards.
  bool Damaged = false;
  if (Context.getDiagnostics().hasUncompilableErrorOccurred())
    walk(patternOf(Definition), [&](const Stmt *Node) {
      Damaged = Damaged || isDamaged(Node, Context);
      return !Damaged;
    });
  return Damaged;
}

} // namespace cudatidy
