#include "analysis/lower/Operators.h"

namespace cudatidy::lower {

using ir::Operation;
using ir::Predicate;

static const ir::Type *typeOf(Frame &F, const Expr *E) {
  return F.Build.type(typeOf(E, F.context()));
}

/// In a template as written, an array has not yet become a pointer.
static bool leadsToElements(const ir::Type *Type) {
  return Type->isPointer() || Type->Is == ir::Type::Array;
}

static std::optional<Operation> operationOf(BinaryOperatorKind Operator) {
  static constexpr std::pair<BinaryOperatorKind, Operation> Table[] = {
      {BO_Add, Operation::Add},        {BO_Sub, Operation::Subtract},
      {BO_Mul, Operation::Multiply},   {BO_Div, Operation::Divide},
      {BO_Rem, Operation::Remainder},  {BO_Shl, Operation::ShiftLeft},
      {BO_Shr, Operation::ShiftRight}, {BO_And, Operation::And},
      {BO_Or, Operation::Or},          {BO_Xor, Operation::Xor}};
  for (auto [Written, Which] : Table)
    if (Written == Operator)
      return Which;
  return std::nullopt;
}

static std::optional<Predicate> predicateOf(BinaryOperatorKind Operator) {
  static constexpr std::pair<BinaryOperatorKind, Predicate> Table[] = {
      {BO_EQ, Predicate::Equal},   {BO_NE, Predicate::NotEqual},
      {BO_LT, Predicate::Less},    {BO_LE, Predicate::LessOrEqual},
      {BO_GT, Predicate::Greater}, {BO_GE, Predicate::GreaterOrEqual}};
  for (auto [Written, Which] : Table)
    if (Written == Operator)
      return Which;
  return std::nullopt;
}

static Code number(Frame &F, const Expr *At, const ir::Type *Of,
                   int64_t Whole) {
  return F.Build.constant(At, Of,
                          Of->Is == ir::Type::Float
                              ? symbolic::bitsOf(double(Whole), Of->number())
                              : Whole);
}

static Lowered update(Frame &F, const Expr *Target, Operation Which, Code Value,
                      const ir::Type *Computed, unsigned Flags) {
  ir::Node *Made =
      F.Build.access(Op::Update, Target->IgnoreParens(), typeOf(F, Target),
                     {lowerAddress(F, Target), Value}, Flags);
  Made->Detail = uint8_t(Which);
  Made->Source = Computed;
  return {Made, Made->has(ir::YieldsAddress)};
}

Lowered lowerUnary(Frame &F, const Expr *E, Unary Parts, Want Wanted) {
  Builder &Build = F.Build;
  const ir::Type *Of = typeOf(F, Parts.Operand);
  if (Of->Is == ir::Type::Record && Parts.Operator != UO_AddrOf)
    return lowerAsUnknown(F, E);
  switch (Parts.Operator) {
  case UO_AddrOf:
    if (E->getType()->isMemberPointerType())
      return {Build.unknown(E, typeOf(F, E), "a pointer to a member")};
    return {lowerAddress(F, Parts.Operand)};
  case UO_Deref:
    return {lowerValue(F, Parts.Operand), true};
  case UO_Plus:
    return {lowerValue(F, Parts.Operand)};
  case UO_LNot:
    return {Build.negate(E, lowerCondition(F, Parts.Operand))};
  case UO_Minus:
  case UO_Not:
    return {Build.binary(E, Of, Operation::Subtract,
                         number(F, E, Of, Parts.Operator == UO_Not ? -1 : 0),
                         lowerValue(F, Parts.Operand))};
  default:
    break;
  }
  if (!UnaryOperator::isIncrementDecrementOp(Parts.Operator))
    return lowerAsUnknown(F, E);
  return update(F, Parts.Operand,
                UnaryOperator::isIncrementOp(Parts.Operator)
                    ? Operation::Add
                    : Operation::Subtract,
                number(F, E, Of->isPointer() ? Build.Long : Of, 1), Of,
                UnaryOperator::isPostfix(Parts.Operator) ? ir::YieldsOld
                : Wanted == Want::Address                ? ir::YieldsAddress
                                                         : 0);
}

static Lowered lowerAssignment(Frame &F, const Expr *E, Binary Parts,
                               Want Wanted) {
  const ir::Type *Of = typeOf(F, Parts.Left);
  const unsigned Flags = Wanted == Want::Address ? ir::YieldsAddress : 0;
  const Expr *Target = Parts.Left->IgnoreParens();
  // A struct of C is assigned so. In C++ this is a template as written.
  if (Of->isAggregate() && E->isTypeDependent())
    return lowerAsUnknown(F, E);
  const Code Value = lowerValue(F, Parts.Right);
  if (Of->isAggregate())
    return {
        F.Build.copy(Target, lowerAddress(F, Target), Parts.Right, Value, Of),
        true};
  if (Parts.Operator == BO_Assign)
    return {F.Build.store(Target, Of, lowerAddress(F, Target), Value, Flags),
            Flags != 0};
  const auto *Compound = dyn_cast<CompoundAssignOperator>(E);
  return update(
      F, Target,
      *operationOf(BinaryOperator::getOpForCompoundAssignment(Parts.Operator)),
      Value,
      Compound && !E->isTypeDependent()
          ? F.Build.type(Compound->getComputationResultType())
          : Of,
      Flags);
}

static Code lowerPointerArithmetic(Frame &F, const Expr *E, Binary Parts,
                                   Code Left, Code Right) {
  Builder &Build = F.Build;
  const ir::Type *OfLeft = typeOf(F, Parts.Left);
  const ir::Type *OfRight = typeOf(F, Parts.Right);
  if (!leadsToElements(OfLeft))
    return Build.offset(E, Right, Left, OfRight->Element);
  if (leadsToElements(OfRight))
    return Build.binary(
        E, Build.Long, Operation::Divide,
        Build.binary(E, Build.Long, Operation::Subtract, Left, Right),
        Build.constant(E, Build.Long, OfLeft->Element->size()));
  ir::Node *Made = Build.offset(E, Left, Right, OfLeft->Element);
  if (Parts.Operator == BO_Sub)
    Made->Number = -Made->Number;
  return Made;
}

Lowered lowerBinary(Frame &F, const Expr *E, Binary Parts, Want Wanted) {
  Builder &Build = F.Build;
  if (BinaryOperator::isAssignmentOp(Parts.Operator))
    return lowerAssignment(F, E, Parts, Wanted);
  if (Parts.Operator == BO_Comma) {
    const Code First = lowerEffects(F, Parts.Left);
    const Lowered Second = lowerExpression(F, Parts.Right, Wanted);
    return {Build.sequence(E, {First, Second.Node}), Second.IsAddress};
  }
  if (BinaryOperator::isLogicalOp(Parts.Operator)) {
    const Code First = lowerCondition(F, Parts.Left);
    return {Build.logical(Parts.Operator == BO_LOr ? Op::Or : Op::And, E, First,
                          lowerCondition(F, Parts.Right))};
  }

  const ir::Type *OfLeft = typeOf(F, Parts.Left);
  const ir::Type *OfRight = typeOf(F, Parts.Right);
  const std::optional<Operation> Which = operationOf(Parts.Operator);
  const std::optional<Predicate> Test = predicateOf(Parts.Operator);
  if ((!Which && !Test) || OfLeft->Is == ir::Type::Record ||
      OfRight->Is == ir::Type::Record)
    return lowerAsUnknown(F, E);
  const Code Left = lowerValue(F, Parts.Left);
  const Code Right = lowerValue(F, Parts.Right);
  if (Test)
    return {Build.compare(E, OfLeft, *Test, Left, Right)};
  if (leadsToElements(OfLeft) || leadsToElements(OfRight))
    return {lowerPointerArithmetic(F, E, Parts, Left, Right)};
  if (!E->isTypeDependent())
    return {Build.binary(E, typeOf(F, E), *Which, Left, Right)};
  // The rest of `std::cout << value << status`.
  if (Which == Operation::ShiftLeft && Left->Is != Op::Constant &&
      isa<CXXOperatorCallExpr>(Parts.Left))
    return {Build.unknown(E, typeOf(F, E), "an operator of a template",
                          {Left, Right})};
  return {
      Build.binary(E, Build.type({}), *Which, Left, Right, ir::IsDependent)};
}

} // namespace cudatidy::lower
