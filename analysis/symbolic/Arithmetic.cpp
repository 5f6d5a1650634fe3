#include "analysis/symbolic/Arithmetic.h"

namespace cudatidy::symbolic {

/// A number that need not be whole, and is the same for the same \p Parts.
static Value real(Terms &T, ArrayRef<Value> Parts) {
  return T.apply(Operator::Real, T.opaque(Parts), T.integer(0));
}

// A floating-point number that is whole is held as that integer, so that
// `ceil(n / 256.0)` can be seen to be a division that rounds up.
Value Arithmetic::constant(Terms &T, int64_t Number, NumberType Type) {
  if (!Type.IsFloat)
    return T.integer(Number);
  const std::optional<int64_t> Whole = symbolic::convert(Number, Type, {});
  if (Whole && double(*Whole) == realOf(Number, Type))
    return T.integer(*Whole);
  return real(T, T.integer(bitsOf(realOf(Number, Type), {64, true, true})));
}

static Operator operatorOf(Operation Which) {
  switch (Which) {
  case Operation::Divide:
    return Operator::Divide;
  case Operation::Remainder:
    return Operator::Remainder;
  case Operation::ShiftLeft:
    return Operator::ShiftLeft;
  case Operation::ShiftRight:
    return Operator::ShiftRight;
  case Operation::And:
    return Operator::And;
  case Operation::Or:
    return Operator::Or;
  case Operation::Xor:
    return Operator::Xor;
  case Operation::Minimum:
    return Operator::Minimum;
  case Operation::Maximum:
    return Operator::Maximum;
  default:
    CUDA_TIDY_ASSERT(Which == Operation::Multiply);
    return Operator::Multiply;
  }
}

static Value applyUnbounded(Terms &T, Operation Which, Value A, Value B) {
  if (Which == Operation::Add || Which == Operation::Subtract)
    return T.add(A, B, Which == Operation::Add ? 1 : -1);
  return T.apply(operatorOf(Which), A, B);
}

Value Arithmetic::applyToReals(Operation Which, Value A, Value B) {
  if (A->isFraction() || B->isFraction())
    return real(T, {T.integer(int64_t(Which)), A, B});
  return Which == Operation::Divide ? T.apply(Operator::Ratio, A, B)
                                    : applyUnbounded(T, Which, A, B);
}

/// A difference of two unknowns has no lower bound, and is taken not to wrap.
bool Arithmetic::mayHaveWrapped(Value V) const {
  const Range Values = Known.rangeOf(V);
  return !Values.empty() && Values.low() < 0 &&
         (Values.low() != Lowest || Values.high() < 0);
}

/// Wraps what is known, also in the arms of a choice.
Value Arithmetic::wrapped(Value V, NumberType Type) {
  if (Type.Bits == 64 || V->HasStatus)
    return V;
  if (V->integer())
    return T.integer(wrap(V->Number, Type));
  const Range Values = Known.rangeOf(V);
  if (Values.empty() || Values.low() == Lowest || Values.high() == Highest ||
      (wrap(Values.low(), Type) == Values.low() &&
       wrap(Values.high(), Type) == Values.high()))
    return V;
  if (V->Is == Kind::Select)
    return T.select((*V)[0], wrapped((*V)[1], Type), wrapped((*V)[2], Type));
  // All its values wrap alike, or else some do and it cannot be said which.
  const int64_t Shift = wrap(Values.low(), Type) - Values.low();
  if (wrap(Values.high(), Type) - Values.high() == Shift)
    return T.add(V, T.integer(Shift));
  return V;
}

Value Arithmetic::apply(Operation Which, Value A, Value B, NumberType Type) {
  if (Type.IsFloat || A->isFraction() || B->isFraction())
    return applyToReals(Which, A, B);
  const std::optional<int64_t> X = Known.number(A), Y = Known.number(B);
  const bool DependsOnSign = llvm::is_contained(
      {Operation::Divide, Operation::Remainder, Operation::ShiftRight,
       Operation::Minimum, Operation::Maximum},
      Which);
  const bool IsDoubtful = DependsOnSign && !Type.IsSigned &&
                          (mayHaveWrapped(A) || mayHaveWrapped(B));
  if ((A->integer() && B->integer()) || (IsDoubtful && X && Y))
    if (const std::optional<int64_t> Exact = compute(Which, *X, *Y, Type))
      return T.integer(*Exact);
  if (IsDoubtful &&
      (Which == Operation::Minimum || Which == Operation::Maximum))
    return Known.resolve(Which == Operation::Minimum
                             ? T.select(less(A, B, Type), A, B)
                             : T.select(less(A, B, Type), B, A));
  // `SIZE_MAX / size`. But `(n - 1) / 256` keeps its formula.
  if (IsDoubtful &&
      (Known.rangeOf(A).high() < 0 || Known.rangeOf(B).high() < 0))
    return T.opaque({T.integer(int64_t(Which)), A, B});
  const Value Result = applyUnbounded(T, Which, A, B);
  return Type.IsSigned && Type.Bits >= 32 ? Result : wrapped(Result, Type);
}

Value Arithmetic::less(Value A, Value B, NumberType Type) {
  if (Type.IsSigned)
    return T.less(A, B);
  for (const Value Operand : {A, B})
    if (Operand->isInput() && Known.rangeOf(Operand).contains(0))
      Known.restrict(Operand, {0, Highest});
  auto IsHigh = [&](Value V) {
    return mayHaveWrapped(V) ? T.test(V, Lowest, -1) : T.integer(0);
  };
  const Value AIsHigh = IsHigh(A), BIsHigh = IsHigh(B);
  return T.select(AIsHigh, T.both(BIsHigh, T.less(A, B)),
                  T.select(BIsHigh, T.integer(1), T.less(A, B)));
}

Value Arithmetic::compare(Predicate Which, Value A, Value B, NumberType Type) {
  if (A->integer() && B->integer())
    return T.integer(
        holds(Which, A->Number, B->Number, Type.IsFloat ? NumberType{} : Type));
  if (Which == Predicate::Greater || Which == Predicate::LessOrEqual)
    std::swap(A, B);
  const bool IsNegated = Which == Predicate::NotEqual ||
                         Which == Predicate::LessOrEqual ||
                         Which == Predicate::GreaterOrEqual;
  Value Holds = nullptr;
  if (Type.IsFloat)
    Holds = T.truthOf(T.opaque({T.integer(isEquality(Which)), A, B}));
  else
    Holds = isEquality(Which) ? T.equal(A, B) : less(A, B, Type);
  return IsNegated ? T.negate(Holds) : Holds;
}

Value Arithmetic::convert(Value V, NumberType From, NumberType To) {
  if (To.IsFloat)
    return V;
  if (V->is(Operator::Ratio))
    return T.apply(Operator::Divide, (*V)[0], (*V)[1]);
  // What has wrapped in 32 bits stays so when it is widened.
  if (!From.IsFloat && !From.IsSigned && From.Bits < To.Bits)
    return wrapped(V, From);
  return wrapped(V, To);
}

} // namespace cudatidy::symbolic
