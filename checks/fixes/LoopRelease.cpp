#include "checks/fixes/LoopRelease.h"
#include "analysis/lower/Origins.h"
#include "analysis/models/Table.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "clang/Lex/Lexer.h"

namespace cudatidy {

using namespace ast_matchers;

/// Whether \p Release means the same after \p Loop, and the loop has no way out
/// that would then go past it.
static bool canLeave(const Stmt *Release, const Stmt *Loop,
                     const SourceManager &Sources) {
  bool Can = true;
  walk(Release, [&](const Stmt *Node) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
      Can &= !Sources.isPointWithin(
          Sources.getExpansionLoc(Name->getDecl()->getLocation()),
          Sources.getExpansionLoc(Loop->getBeginLoc()),
          Sources.getExpansionLoc(Loop->getEndLoc()));
    return Can;
  });
  walk(Loop, [&](const Stmt *Node) {
    return Can &= !isa<ReturnStmt, GotoStmt, CXXThrowExpr>(Node);
  });
  return Can;
}

SmallVector<FixItHint, 2> moveAfterLoop(const ir::Site &Release,
                                        const Stmt *Loop, const Program &Code) {
  const ASTContext &Context = Code.context();
  const SourceManager &Sources = Context.getSourceManager();
  const auto Statement =
      statementAround(syntaxOf(Release.Node), declarationOf(Release.Function));
  const auto Around = statementAround(Loop, declarationOf(Release.Function));
  if (!Statement || !Around || Around->Node != Loop ||
      !llvm::is_contained(Loop->children(), Statement->Block) ||
      (!isa<Expr>(Statement->Node) &&
       Statement->Node->getBeginLoc().isFileID()) ||
      holdsDirective(CharSourceRange::getCharRange(Statement->Text.getBegin(),
                                                   Around->Text.getEnd()),
                     Context) ||
      !canLeave(syntaxOf(Release.Node), Loop, Sources))
    return {};
  return {removal(*Statement, Sources),
          insertAfter(*Around,
                      Lexer::getSourceText(Statement->Text, Sources,
                                           Context.getLangOpts()),
                      Sources)};
}

/// Whether \p Loop has a first round in every build, and nothing cuts it short.
static bool completesFirstRound(const Stmt *Loop, ASTContext &Context) {
  if (!match(stmt(hasDescendant(stmt(anyOf(breakStmt(), continueStmt())))),
             *Loop, Context)
           .empty())
    return false;
  auto Literal = [](StringRef Id) {
    return ignoringParenImpCasts(integerLiteral().bind(Id));
  };
  const auto Counted = match(
      forStmt(
          hasLoopInit(declStmt(hasSingleDecl(
              varDecl(hasInitializer(Literal("first"))).bind("counter")))),
          hasCondition(binaryOperator(hasAnyOperatorName("<", "<=", "!="),
                                      hasLHS(ignoringParenImpCasts(declRefExpr(
                                          to(equalsBoundNode("counter"))))),
                                      hasRHS(Literal("limit"))))),
      *Loop, Context);
  if (Counted.empty())
    return isa<DoStmt>(Loop);
  const auto *First = selectFirst<IntegerLiteral>("first", Counted);
  const auto *Limit = selectFirst<IntegerLiteral>("limit", Counted);
  return First->getLocation().isFileID() && Limit->getLocation().isFileID() &&
         First->getValue().getLimitedValue() <
             Limit->getValue().getLimitedValue();
}

/// Whether nothing but \p Release can release what \p Variable holds, and
/// nothing uses it after \p Loop: it is only ever given to CUDA and to kernels.
static bool isSoleOwner(const VarDecl *Variable, const ir::Site &Release,
                        const Stmt *Loop, const Program &Code) {
  ASTContext &Context = Code.context();
  const CompoundStmt *Block =
      statementAround(Loop, declarationOf(Release.Function))->Block;
  if (match(compoundStmt(has(declStmt(has(varDecl(equalsNode(Variable)))))),
            *Block, Context)
          .empty() ||
      !Variable->hasLocalStorage() ||
      isNamedInHiddenCode(Variable, declarationOf(Release.Function)))
    return false;
  const models::Table Api;
  const auto Name = declRefExpr(to(equalsNode(Variable))).bind("name");
  llvm::DenseSet<const Stmt *> Harmless;
  bool IsMade = false;
  for (const Stmt *Statement : Block->body()) {
    for (const BoundNodes &Found : match(
             findAll(
                 callExpr(forEachArgumentWithParamType(
                              ignoringParenCasts(expr(anyOf(
                                  Name, unaryOperator(hasOperatorName("&"),
                                                      hasUnaryOperand(Name))))),
                              qualType()))
                     .bind("call")),
             *Statement, Context)) {
      const auto *Call = Found.getNodeAs<CallExpr>("call");
      const models::Function *Row = Api.find(calleeOf(Call));
      IsMade |= Row && Row->Does == models::Effect::Acquire;
      if (Call == syntaxOf(Release.Node) || isa<CUDAKernelCallExpr>(Call) ||
          (Row && Row->Does != models::Effect::Release))
        Harmless.insert(Found.getNodeAs<Stmt>("name"));
    }
    if (Statement == Loop)
      break;
  }
  return IsMade &&
         llvm::all_of(match(findAll(Name), *Block, Context),
                      [&](const BoundNodes &Found) {
                        return Harmless.contains(Found.getNodeAs<Stmt>("name"));
                      });
}

bool isSafeAfterLoop(const ir::Site &Release, const Stmt *Loop,
                     const Program &Code) {
  const auto *Call = dyn_cast<CallExpr>(syntaxOf(Release.Node));
  const auto *Name =
      Call && Call->getNumArgs() == 1
          ? dyn_cast<DeclRefExpr>(Call->getArg(0)->IgnoreParenCasts())
          : nullptr;
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && (completesFirstRound(Loop, Code.context()) ||
                      isSoleOwner(Variable, Release, Loop, Code));
}

} // namespace cudatidy
