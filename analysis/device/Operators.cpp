// Evaluates unary and binary operators on numbers and pointers.

#include "analysis/device/Interpreter.h"
#include "analysis/device/Widening.h"

namespace cudatidy::device {

static int64_t strideOf(const ASTContext &Context, QualType Pointer) {
  return sizeOf(Context, elementOf(Pointer));
}

Value Interpreter::offset(const Value &Pointer, QualType PointerType,
                          const Value &Index) {
  if (!isPointer(PointerType))
    return Value::vague();
  return addScaled(Pointer, Index, strideOf(Context, PointerType));
}

Value Interpreter::evaluateUnary(const Expr *E, Unary Parts) {
  const QualType Type = typeOf(Parts.Operand);
  const NumberType Number = numberType(Context, Type);
  switch (Parts.Operator) {
  case UO_AddrOf:
    return address(Parts.Operand);
  case UO_Deref: {
    const Value Pointer = value(Parts.Operand);
    return isPointer(Type) ? Pointer : Value::vague();
  }
  case UO_LNot:
    return valueOf(Facts, test(E));
  case UO_Minus:
    return calculate(BO_Sub, Value::known(0), value(Parts.Operand), Number);
  case UO_Not:
    return calculate(BO_Sub, Value::known(-1), value(Parts.Operand), Number);
  default:
    break;
  }
  if (!UnaryOperator::isIncrementDecrementOp(Parts.Operator))
    return value(Parts.Operand);
  const Value Address = address(Parts.Operand);
  const Value Old = load(Address, Type, Parts.Operand);
  const int Step = UnaryOperator::isIncrementOp(Parts.Operator) ? 1 : -1;
  store(Address, Type,
        isPointer(Type)
            ? offset(Old, Type, Value::known(Step))
            : calculate(BO_Add, Old, convert(Value::known(Step), {}, Number),
                        Number),
        Parts.Operand);
  return isPlace(E) ? Address : Old;
}

Value Interpreter::evaluateBinary(const Expr *E, Binary Parts) {
  if (BinaryOperator::isAssignmentOp(Parts.Operator))
    return assign(E, Parts);
  if (Parts.Operator == BO_Comma) {
    evaluate(Parts.Left);
    return isPlace(E) ? address(Parts.Right) : value(Parts.Right);
  }
  if (BinaryOperator::isLogicalOp(Parts.Operator) ||
      (BinaryOperator::isComparisonOp(Parts.Operator)))
    return valueOf(Facts, test(E));
  if (BinaryOperator::isPtrMemOp(Parts.Operator))
    return Value::vague();
  const Value Left = value(Parts.Left);
  return operate(E, Parts, Left, value(Parts.Right), E->getType());
}

Value Interpreter::assign(const Expr *E, Binary Parts) {
  const QualType Type = typeOf(Parts.Left);
  Value Stored = value(Parts.Right);
  Value Address = address(Parts.Left);
  if (isAggregate(Type)) {
    fill(Address, Type, Value::vague());
    return Address;
  }
  if (Parts.Operator != BO_Assign) {
    const auto *Compound = dyn_cast<CompoundAssignOperator>(E);
    const QualType Wide = Compound && !E->isTypeDependent()
                              ? Compound->getComputationResultType()
                              : Type;
    const NumberType Narrow = numberType(Context, Type);
    const NumberType Computed = numberType(Context, Wide);
    Parts.Operator = BinaryOperator::getOpForCompoundAssignment(Parts.Operator);
    const Value Old =
        convert(load(Address, Type, Parts.Left), Narrow, Computed);
    Stored = convert(operate(E, Parts, Old, Stored, Wide), Computed, Narrow);
    charge(Stored);
  }
  store(Address, Type, Stored, Parts.Left);
  return isPlace(E) ? Address : Stored;
}

Value Interpreter::operate(const Expr *E, Binary Parts, const Value &A,
                           const Value &B, QualType Type) {
  const QualType Left = typeOf(Parts.Left), Right = typeOf(Parts.Right);
  if (isPointer(Left) && isPointer(Right))
    return calculate(BO_Div, subtract(A, B),
                     Value::known(strideOf(Context, Left)), {});
  if (isPointer(Left))
    return offset(A, Left, Parts.Operator == BO_Sub ? subtract({}, B) : B);
  if (isPointer(Right))
    return offset(B, Right, A);
  // A template as written lacks the conversions between its operands.
  if (E->isTypeDependent() && (A.Region || B.Region || Left->isFloatingType() ||
                               Right->isFloatingType()))
    return A.Region || B.Region ? Value::vague(A.Region)
                                : opaque(Parts.Operator, {A, B});

  const NumberType Number = numberType(Context, Type);
  Value Made = calculate(Parts.Operator, A, B, Number);
  if (!llvm::is_contained({BO_Add, BO_Sub, BO_Mul, BO_Shl}, Parts.Operator)) {
    // A hash wraps on purpose, and is cut to size before it indexes anything.
    Made.Tainted = zipWith(
        [&](Taint Mark) {
          return Mark && Doubts.causeOf(Mark).Kind == FaultKind::IndexOverflow
                     ? 0
                     : Mark;
        },
        Made.Tainted);
    return Made;
  }
  // Unsigned numbers in the upper half mostly stand for negative ones.
  auto IsLarge = [](const Value &V) { return V.Terms.end()[-1].Number >> 31; };
  if (Number.Bits != 32 || !Given.From || !A.isKnown() || !B.isKnown() ||
      Number.IsFloat || IsLarge(A) || IsLarge(B))
    return Made;
  const Value Last =
      calculate(Parts.Operator, {A.Terms.end()[-1]}, {B.Terms.end()[-1]}, {});
  if (Last.Terms[0] == Made.Terms.end()[-1] || Parts.Operator == BO_Sub)
    return Made;
  return noteOverflow(E, std::move(Made), calculate(Parts.Operator, A, B, {}),
                      Number);
}

/// Taints \p Wrapped in the threads where it falls short of \p Exact.
Value Interpreter::noteOverflow(const Expr *E, Value Wrapped,
                                const Value &Exact, NumberType Type) {
  constexpr int64_t SmallNegative = UINT32_MAX - (1 << 24);
  auto Overflows = [&](unsigned Thread) {
    const int64_t Number = Exact.Terms[Thread].Number;
    return Number > (Type.IsSigned ? INT32_MAX : UINT32_MAX) &&
           (Number < SmallNegative || Number > UINT32_MAX);
  };
  if (Type.Bits != 32 || Type.IsFloat || !Exact.isKnown() ||
      !Overflows(Threads - 1))
    return Wrapped;
  if (isPlainGlobalIndex(E))
    return Value::vague();
  return std::move(Wrapped).taintedBy(Doubts.add(
      {FaultKind::IndexOverflow, here(E), Exact}, Threads, Overflows));
}

Condition Interpreter::testLogical(const Expr *E, Binary Parts) {
  const bool IsOr = Parts.Operator == BO_LOr;
  const Condition Left = test(Parts.Left);
  const Condition GoesOn = IsOr ? !Left : Left;
  Condition Right;
  branch(
      GoesOn, E, [&] { Right = IsOr ? !test(Parts.Right) : test(Parts.Right); },
      [] {});
  const Condition Both{Facts.both(GoesOn.Holds, Right.Holds),
                       zipWith([](Guard G, Taint A,
                                  Taint B) { return A || G != Always ? A : B; },
                               GoesOn.Holds, Left.Tainted, Right.Tainted)};
  return IsOr ? !Both : Both;
}

Condition Interpreter::compareValues(BinaryOperatorKind Operator,
                                     const Value &A, const Value &B,
                                     QualType Type) {
  Steps += std::max(A.Terms.width(), B.Terms.width());
  if (A.Region == B.Region)
    return compare(Facts, Operator, A, B,
                   A.Region ? NumberType{} : numberType(Context, Type));
  if (A.Region && B.Region)
    return {Facts.vague()};
  const RegionId Id = A.Region + B.Region;
  if (Id > 0)
    Log.Regions[Id].MayBeNull = false;
  const bool IsObject = Id < 0 || (Log.Regions[Id].Alignment != 0 &&
                                   Log.Regions[Id].In != Space::Heap);
  if (!BinaryOperator::isEqualityOp(Operator) || !(A.Region ? B : A).isKnown())
    return {Facts.vague()};
  if (IsObject)
    return {Operator == BO_NE ? Always : Never};
  // An offset does not make a pointer null, but each thread may hold its own.
  Value Start = A.Region ? A : B;
  if (Id != PointedRegions.lookup(0))
    Start = Value::startOf(Id);
  return compare(Facts, Operator, numberOf(Start), {}, {});
}

Value Interpreter::numberOf(const Value &Pointer) {
  if (Pointer.Region == 0)
    return Pointer;
  if (Pointer.isLocal())
    return Value::vague();
  const unsigned Alignment = Log.Regions[Pointer.Region].Alignment;
  return addScaled(Value(Pointer).pointingInto(0),
                   Value::symbol(mix(Pointer.Region, ~0ULL)),
                   std::max(Alignment, 1U));
}

} // namespace cudatidy::device
