#include "analysis/syntax/Usage.h"
#include "clang/AST/StmtCXX.h"

namespace cudatidy {

Usage Usages::of(const Stmt *Call, const FunctionDecl *Within) {
  index(Within);
  return Unused.lookup(Call);
}

bool Usages::followsFailure(const Stmt *Call, const FunctionDecl *Within) {
  index(Within);
  return CleanUp.contains(Call);
}

bool Usages::isReassigned(const VarDecl *Variable, const FunctionDecl *Within) {
  index(Within);
  return Reassigned.contains(Variable);
}

void Usages::discard(const Stmt *Node, Usage How) {
  const auto *E = dyn_cast_or_null<Expr>(Node);
  if (!E)
    return;
  E = E->IgnoreImplicit()->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    discard(Cast->getSubExpr(),
            isa<ExplicitCastExpr>(Cast) && Cast->getType()->isVoidType()
                ? Usage::Voided
                : How);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    discard(Choice->getTrueExpr(), How);
    discard(Choice->getFalseExpr(), How);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->isCommaOp() || Binary->isLogicalOp())
      discard(Binary->getRHS(), How);
  } else {
    Unused[E] = How;
  }
}

void Usages::markCleanUp(const Stmt *Node) {
  walk(Node, [&](const Stmt *Part) { return CleanUp.insert(Part).second; });
}

static bool leavesFunction(const Stmt *Branch) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Branch))
    Branch = Block->body_back();
  if (const auto *E = dyn_cast_or_null<Expr>(Branch))
    Branch = E->IgnoreImplicit();
  const auto *Call = dyn_cast_or_null<CallExpr>(Branch);
  return isa_and_nonnull<ReturnStmt, GotoStmt, CXXThrowExpr>(Branch) ||
         (Call && calleeOf(Call) && calleeOf(Call)->isNoReturn());
}

void Usages::indexStatement(const Stmt *Node) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Node)) {
    bool AfterLabel = false;
    for (const Stmt *Child : Block->body()) {
      if (Child != Block->body_back() || !GiveValue.contains(Block))
        discard(Child);
      if ((AfterLabel |= isa<LabelStmt>(Child)))
        markCleanUp(Child);
    }
  } else if (const auto *If = dyn_cast<IfStmt>(Node)) {
    discard(If->getInit());
    for (const Stmt *Branch : {If->getThen(), If->getElse()}) {
      discard(Branch);
      if (leavesFunction(Branch))
        markCleanUp(Branch);
    }
  } else if (const auto *For = dyn_cast<ForStmt>(Node)) {
    discard(For->getInit());
    discard(For->getInc());
    discard(For->getBody());
  } else if (const auto *Do = dyn_cast<DoStmt>(Node)) {
    discard(Do->getBody());
  } else if (isa<WhileStmt, CXXForRangeStmt, SwitchCase, LabelStmt,
                 AttributedStmt>(Node)) {
    // The statement that these govern is their last child.
    const Stmt *Last = nullptr;
    for (const Stmt *Child : Node->children())
      Last = Child;
    discard(Last);
  } else if (isa<CXXCatchStmt>(Node)) {
    markCleanUp(Node);
  }
}

void Usages::index(const FunctionDecl *Function) {
  if (!Indexed.insert(Function).second)
    return;
  auto Changes = [&](const Expr *Target) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Target->IgnoreParens()))
      Reassigned.insert(Name->getDecl());
  };
  walk(Function, [&](const Stmt *Node) {
    if (const auto *Valued = dyn_cast<StmtExpr>(Node)) {
      GiveValue.insert(Valued->getSubStmt());
      if (const auto How = Unused.find(Valued); How != Unused.end())
        discard(Valued->getSubStmt()->body_back(), How->second);
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(Node)) {
      if (Binary->isCommaOp())
        discard(Binary->getLHS());
      if (Binary->isAssignmentOp())
        Changes(Binary->getLHS());
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(Node)) {
      if (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_AddrOf)
        Changes(Unary->getSubExpr());
    } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Node)) {
      if (Cast->getType()->isVoidType())
        discard(Cast);
    } else {
      indexStatement(Node);
    }
    return true;
  });
}

} // namespace cudatidy
