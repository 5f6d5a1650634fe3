// The part of the interpreter that evaluates the built-in operators.

#include "analysis/host/Interpreter.h"
#include "analysis/host/Merge.h"

namespace cudatidy::host {

/// A value with more nodes than this becomes a plain unknown.
constexpr unsigned MaxValueSize = 96;

Value Interpreter::bounded(Path &P, Value V) {
  if (V->Size <= MaxValueSize)
    return V;
  Cuda.Results.read(P, V);
  R.unknown()->IsBlurred = true;
  return V->object() ? T.offset(withoutOffset(V), R.unknown()) : R.unknown();
}

Value Interpreter::convert(Value V, QualType From, QualType To) {
  if (To->isBooleanType())
    return T.truthOf(V);
  if (!To->isIntegralOrEnumerationType() || To->isDependentType())
    return V;
  if (From->isFloatingType() && V->is(Operator::Ratio))
    return T.apply(Operator::Divide, (*V)[0], (*V)[1]);
  const unsigned Width = 8 * R.sizeOf(To);
  if (!V->integer() || Width >= 64 || To->isIncompleteType())
    return V;
  return T.integer(To->isUnsignedIntegerOrEnumerationType()
                       ? V->Number & ((int64_t{1} << Width) - 1)
                       : llvm::SignExtend64(V->Number, Width));
}

Value Interpreter::compare(Path &P, BinaryOperatorKind Op, Value A, Value B,
                           QualType Type) {
  if (Op == BO_GT || Op == BO_LE)
    std::swap(A, B);
  const bool IsEquality = BinaryOperator::isEqualityOp(Op);
  const bool Negated = Op == BO_NE || Op == BO_LE || Op == BO_GE;
  const bool IsUnsigned = Type->isUnsignedIntegerType();
  Value Holds = nullptr;
  // Terms are integers without an upper end, which these are not.
  if (Type->isFloatingType() && !(A->integer() && B->integer()))
    Holds = T.truthOf(T.opaque({T.integer(IsEquality), A, B}));
  else if (IsEquality)
    Holds = T.equal(A, B);
  else if (IsUnsigned && (A->integer() < 0) != (B->integer() < 0) &&
           A->integer() && B->integer())
    Holds = T.integer(B->Number < 0);
  else if (IsUnsigned &&
           ((A->integer() && A->Number < 0) || (B->integer() && B->Number < 0)))
    Holds = T.truthOf(T.opaque({A, B}));
  else
    Holds = T.less(A, B);
  if (IsUnsigned && !IsEquality)
    for (const Value Operand : {A, B})
      if (Operand->isInput() && P.Known.rangeOf(Operand).contains(0))
        P.Known.restrict(Operand, {0, Highest});
  return Negated ? T.negate(Holds) : Holds;
}

Value Interpreter::combine(Path &P, BinaryOperatorKind Op, Value A, Value B,
                           QualType Left, QualType Right) {
  if (BinaryOperator::isComparisonOp(Op))
    return Op == BO_Cmp ? R.unknown() : compare(P, Op, A, B, Left);
  if (BinaryOperator::isAdditiveOp(Op)) {
    if (isPointer(Right) && !isPointer(Left))
      return combine(P, Op, B, A, Right, Left);
    const Value Each =
        T.integer(isPointer(Left) ? R.sizeOf(elementOf(Left)) : 1);
    if (isPointer(Right))
      return T.apply(Operator::Divide, T.subtract(A, B), Each);
    const int64_t Sign = Op == BO_Add ? 1 : -1;
    if (isPointer(Left))
      return T.offset(A, T.add(T.integer(0), B, Sign * Each->Number));
    if (!A->isFraction() && !B->isFraction())
      return T.add(A, B, Sign);
  }
  // An address that is masked or scaled may come back as another.
  for (const Value Operand : {A, B})
    if (Operand->object())
      Mem.escape(P, Operand, Ownership::Lent);
  if (A->isFraction() || B->isFraction())
    return T.apply(Operator::Real, T.opaque({T.integer(Op), A, B}), R.Start);
  static constexpr std::pair<BinaryOperatorKind, Operator> Operators[] = {
      {BO_Mul, Operator::Multiply},   {BO_Div, Operator::Divide},
      {BO_Rem, Operator::Remainder},  {BO_Shl, Operator::ShiftLeft},
      {BO_Shr, Operator::ShiftRight}, {BO_And, Operator::And},
      {BO_Or, Operator::Or},          {BO_Xor, Operator::Xor}};
  if (Op == BO_Div && (Left->isFloatingType() || Right->isFloatingType()))
    return T.apply(Operator::Ratio, A, B);
  for (auto [Written, Which] : Operators)
    if (Written == Op)
      return T.apply(Which, A, B);
  return R.unknown();
}

void Interpreter::noteChange(Value Place, QualType Type, Value Step) {
  if (R.RecordsChanges && !Type->isBooleanType() &&
      (Step || !Type->isEnumeralType()))
    R.Changes.push_back({Place, Step, Type->isPointerType()});
}

Interpreter::Form Interpreter::evaluateUnary(UnaryOperatorKind Op,
                                             const Expr *E, const Expr *Operand,
                                             Paths &All) {
  const QualType Type = Operand->getType();
  if (Op == UO_AddrOf) {
    address(Operand, All);
    return Form::Value;
  }
  if (UnaryOperator::isIncrementDecrementOp(Op)) {
    const int64_t Sign = UnaryOperator::isIncrementOp(Op) ? 1 : -1;
    const Value Step = T.integer(
        Type->isPointerType() ? Sign * R.sizeOf(elementOf(Type)) : Sign);
    address(Operand, All);
    for (Path &P : All) {
      const Value Place = P.pop(), Old = load(P, Place, Operand);
      const Value New = Type->isPointerType()
                            ? T.offset(Old, Step)
                            : convert(T.add(Old, Step), Type, Type);
      Cuda.access(P, Place, true, Operand);
      noteChange(Place, Type, Step);
      assign(P, Place, bounded(P, New), E);
      P.push(UnaryOperator::isPostfix(Op) ? Old : Place);
    }
    return UnaryOperator::isPostfix(Op) ? Form::Value : Form::Address;
  }
  if (Op == UO_Real || Op == UO_Imag || Op == UO_Coawait)
    return evaluateUnknown(E, All);
  value(Operand, All);
  if (Op == UO_Deref)
    return Form::Address;
  for (Path &P : All) {
    Value V = P.pop();
    if (Op == UO_LNot)
      V = T.negate(V);
    else if (Op == UO_Minus || Op == UO_Not)
      V = V->isFraction()
              ? T.apply(Operator::Real, T.opaque(V), R.Start)
              : convert(T.subtract(T.integer(Op == UO_Not ? -1 : 0), V), Type,
                        E->getType());
    P.push(V);
  }
  return Form::Value;
}

Interpreter::Form Interpreter::evaluateAssignment(BinaryOperatorKind Op,
                                                  const Expr *E,
                                                  const Expr *Left,
                                                  const Expr *Right,
                                                  Paths &All) {
  const QualType Type = Left->getType();
  value(Right, All);
  address(Left, All);
  // A flag that is set to a constant holds that constant in any later round.
  const bool IsConstant = Op == BO_Assign && !Right->isValueDependent() &&
                          R.RecordsChanges &&
                          Right->isEvaluatable(R.Unit.Context);
  for (Path &P : All) {
    const Value Place = P.pop();
    Value New = P.pop(), Step = nullptr;
    if (isAggregate(Type)) {
      Cuda.access(P, New, false, Right);
      Cuda.access(P, Place, true, Left);
      Mem.copy(P, Place, New, E);
      P.push(Place);
      continue;
    }
    if (Op != BO_Assign) {
      const Value Old = load(P, Place, Left);
      New = combine(P, BinaryOperator::getOpForCompoundAssignment(Op), Old, New,
                    Type, Right->getType());
      New = convert(New, Right->getType(), Type);
    }
    if (const Value Old = R.RecordsChanges ? P.Memory.find(Place) : nullptr;
        Old && (Op == BO_AddAssign || Op == BO_SubAssign) &&
        !Type->isFloatingType())
      Step = T.subtract(New, Old);
    Cuda.access(P, Place, true, Left);
    if (!IsConstant)
      noteChange(Place, Type, Step);
    assign(P, Place, bounded(P, New), E);
    P.push(Place);
  }
  return Form::Address;
}

Interpreter::Form Interpreter::evaluateBinary(BinaryOperatorKind Op,
                                              const Expr *E, const Expr *Left,
                                              const Expr *Right, Paths &All) {
  if (BinaryOperator::isAssignmentOp(Op))
    return evaluateAssignment(Op, E, Left, Right, All);
  if (BinaryOperator::isPtrMemOp(Op))
    return evaluateUnknown(E, All);
  if (Op == BO_Comma) {
    discard(Left, All);
    return evaluate(Right, All);
  }
  value(Left, All);
  if (BinaryOperator::isLogicalOp(Op)) {
    Paths Decided = split(All);
    if (Op == BO_LOr)
      std::swap(All, Decided);
    pushAll(Decided, T.integer(Op == BO_LOr));
    value(Right, All);
    for (Path &P : All)
      P.push(T.truthOf(P.pop()));
    append(All, Decided);
    // Paths that are kept apart until the branch lose nothing.
    constexpr size_t Few = 8;
    if (All.size() > Few)
      merge(All, R, Mem);
    return Form::Value;
  }
  value(Right, All);
  for (Path &P : All) {
    const Value B = P.pop(), A = P.pop();
    const Value Result =
        combine(P, Op, A, B, Left->getType(), Right->getType());
    P.push(bounded(P, Result->integer()
                          ? convert(Result, E->getType(), E->getType())
                          : Result));
    // A status that a comparison folds away has still been looked at.
    if (!Result->HasStatus)
      for (const Value Operand : {A, B})
        Cuda.Results.read(P, Operand);
  }
  return Form::Value;
}

/// In a template that was never instantiated, an operator on a dependent type
/// is taken for the built-in one.
std::optional<Interpreter::Form>
Interpreter::evaluateAsBuiltIn(const CXXOperatorCallExpr *E, Paths &All) {
  const OverloadedOperatorKind Op = E->getOperator();
  if (Op == OO_Call || Op == OO_Arrow || Op == OO_Subscript ||
      Op == OO_Coawait || Op == OO_LessLess || Op == OO_GreaterGreater)
    return std::nullopt;
  if (E->getNumArgs() == 1 || Op == OO_PlusPlus || Op == OO_MinusMinus)
    return evaluateUnary(
        UnaryOperator::getOverloadedOpcode(Op, E->getNumArgs() == 2), E,
        E->getArg(0), All);
  return evaluateBinary(BinaryOperator::getOverloadedOpcode(Op), E,
                        E->getArg(0), E->getArg(1), All);
}

Interpreter::Form Interpreter::evaluateSubscript(const Expr *Base,
                                                 const Expr *Index,
                                                 Paths &All) {
  value(Base, All);
  value(Index, All);
  const Value Each = T.integer(
      isPointer(Base->getType()) ? R.sizeOf(elementOf(Base->getType())) : 1);
  for (Path &P : All) {
    const Value Position = P.pop();
    Cuda.Results.read(P, Position);
    P.push(bounded(P, T.offset(P.pop(), T.multiply(Position, Each))));
  }
  return Form::Address;
}

} // namespace cudatidy::host
