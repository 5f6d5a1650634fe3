#include "analysis/lower/Dependent.h"
#include "clang/AST/ASTContext.h"

namespace cudatidy::lower {

static const CXXOperatorCallExpr *asDependentOperator(const Expr *E) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
  return Call && !Call->getDirectCallee() && Call->isTypeDependent() ? Call
                                                                     : nullptr;
}

std::optional<Binary> asBinary(const Expr *E) {
  if (const auto *Plain = dyn_cast<BinaryOperator>(E))
    return Binary{Plain->getOpcode(), Plain->getLHS(), Plain->getRHS()};
  const CXXOperatorCallExpr *Call = asDependentOperator(E);
  if (!Call || !Call->isInfixBinaryOp() || asUnary(E))
    return std::nullopt;
  return Binary{BinaryOperator::getOverloadedOpcode(Call->getOperator()),
                Call->getArg(0), Call->getArg(1)};
}

std::optional<Unary> asUnary(const Expr *E) {
  if (const auto *Plain = dyn_cast<UnaryOperator>(E))
    return Unary{Plain->getOpcode(), Plain->getSubExpr()};
  const CXXOperatorCallExpr *Call = asDependentOperator(E);
  if (!Call)
    return std::nullopt;
  const OverloadedOperatorKind Kind = Call->getOperator();
  const bool IsAlone = Call->getNumArgs() == 1;
  if (Kind != OO_PlusPlus && Kind != OO_MinusMinus &&
      (!IsAlone || Kind == OO_Call || Kind == OO_Arrow || Kind == OO_Subscript))
    return std::nullopt;
  return Unary{UnaryOperator::getOverloadedOpcode(Kind, !IsAlone),
               Call->getArg(0)};
}

QualType typeOf(const Expr *E, const ASTContext &Context) {
  if (E->getType().isNull())
    return Context.DependentTy;
  if (!E->isTypeDependent())
    return E->getType();
  E = E->IgnoreParens();
  QualType Found;
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    Found = elementOf(typeOf(Subscript->getLHS(), Context));
  } else if (const std::optional<Unary> One = asUnary(E)) {
    if (One->Operator == UO_Deref)
      Found = elementOf(typeOf(One->Operand, Context));
  } else if (const std::optional<Binary> Two = asBinary(E)) {
    const bool Assigns = BinaryOperator::isAssignmentOp(Two->Operator);
    if (Assigns || BinaryOperator::isAdditiveOp(Two->Operator))
      Found = typeOf(Two->Left, Context);
    if (!Assigns && !Found.isNull())
      Found = isPointer(Found) ? Context.getPointerType(elementOf(Found))
                               : QualType();
  }
  return Found.isNull() ? E->getType() : Found;
}

} // namespace cudatidy::lower
