// The first mention of the pointer after its allocation decides: a use is a
// fault, and anything else may be a test or may hand the pointer on.

#include "analysis/syntax/HostAllocations.h"
#include "analysis/models/DeviceBuiltins.h"
#include "analysis/models/Standard.h"

namespace cudatidy {

/// The variable or member that \p E names, or null.
static const ValueDecl *holderOf(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->getMemberDecl();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? Name->getDecl() : nullptr;
}

static bool calls(const CallExpr *Call, models::DeviceOp Op) {
  const FunctionDecl *Callee = Call ? calleeOf(Call) : nullptr;
  return Callee && models::deviceBuiltin(Callee).Op == Op;
}

/// The pointers that \p Node reads or writes through.
static SmallVector<const Expr *> usedBy(const Stmt *Node, const Program &Code) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node))
    return {Element->getBase()};
  if (const auto *Member = dyn_cast<MemberExpr>(Node);
      Member && Member->isArrow())
    return {Member->getBase()};
  if (const auto *Operator = dyn_cast<UnaryOperator>(Node);
      Operator && Operator->getOpcode() == UO_Deref)
    return {Operator->getSubExpr()};
  const auto *Call = dyn_cast<CallExpr>(Node);
  if (Call && calleeOf(Call) && !Code.isUserCode(calleeOf(Call)) &&
      !calls(Call, models::DeviceOp::Release) &&
      !calls(Call, models::DeviceOp::Allocate) &&
      models::modelOf(calleeOf(Call)) != models::Model::Identity)
    return SmallVector<const Expr *>(Call->arguments());
  return {};
}

static void search(const FunctionDecl *Function, const Program &Code,
                   HostAllocations &Found) {
  llvm::DenseMap<const ValueDecl *, const CallExpr *> Fresh;
  auto Assign = [&](const ValueDecl *Holder, const Expr *Assigned) {
    const auto *Call = dyn_cast<CallExpr>(Assigned->IgnoreParenCasts());
    const bool Allocates = Holder && calls(Call, models::DeviceOp::Allocate);
    if (Allocates)
      Fresh[Holder] = Call;
    return Allocates;
  };
  // An assignment inside a larger expression is most likely being tested.
  llvm::SmallPtrSet<const Stmt *, 32> Statements;
  walk(Function, [&](const Stmt *Node) {
    if (isa<CompoundStmt>(Node))
      Statements.insert_range(Node->children());
    if (const auto *Declared = dyn_cast<DeclStmt>(Node)) {
      bool Allocates = false;
      for (const Decl *Each : Declared->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each);
            Variable && Variable->getInit())
          Allocates |= Assign(Variable, Variable->getInit());
      return !Allocates;
    }
    if (const auto *Store = dyn_cast<BinaryOperator>(Node);
        Store && Store->getOpcode() == BO_Assign &&
        Statements.contains(Store) &&
        Assign(holderOf(Store->getLHS()), Store->getRHS()))
      return false;
    for (const Expr *Pointer : usedBy(Node, Code))
      if (const CallExpr *Call = Fresh.lookup(holderOf(Pointer)))
        Found.Untested.emplace_back(Call, Node);
    if (const auto *Mention = dyn_cast<Expr>(Node))
      Fresh.erase(holderOf(Mention));
    return !isa<UnaryExprOrTypeTraitExpr>(Node);
  });
}

HostAllocations HostAllocations::compute(Analysis &Unit) {
  HostAllocations Found;
  const Program &Code = Unit.program();
  for (const FunctionDecl *Function : Code.functions())
    if (runsOnHost(Function) && Code.isWhole(Function))
      search(Function, Code, Found);
  return Found;
}

} // namespace cudatidy
