// Computes exactly where the operands are known, and keeps what it can else.

#include "analysis/device/engine/Arithmetic.h"
#include <numeric>

namespace cudatidy::device {

/// An unknown value is taken not to wrap.
static Term wrap(Term T, NumberType Type) {
  T.Number = symbolic::wrap(
      T.Number, T.isKnown() ? Type : NumberType{std::max(Type.Bits, 32U)});
  return T;
}

template <typename Function>
static Value combine(const Value &A, const Value &B, uint64_t Multiple,
                     Function Apply) {
  Value Result = A.IsVague || B.IsVague
                     ? Value::vague()
                     : Value::of(zipWith(Apply, A.Terms, B.Terms), Multiple);
  Result.Tainted = eitherTaint(A.Tainted, B.Tainted);
  if (!Result.isKnown())
    Result.Rounded = eitherRounding(A.Rounded, B.Rounded);
  return Result;
}

/// A sum or a difference.
template <typename Function>
static Value offset(const Value &A, const Value &B, Function Apply) {
  Value Result = combine(A, B, std::gcd(A.Multiple, B.Multiple), Apply);
  if (Result.Rounded == Rounding::Rest && !A.isKnown() && !B.isKnown() &&
      Result.isUniform())
    Result.Rounded = Rounding::Possible;
  return Result;
}

/// The greatest number that divides every thread's whole value.
static uint64_t commonFactor(const Value &V) {
  uint64_t Factor = V.Multiple;
  for (const Term *T = V.Terms.begin(); T != V.Terms.end() && Factor != 1; ++T)
    Factor = std::gcd(Factor, llvm::AbsoluteValue(T->Number));
  return Factor > UINT32_MAX ? 1 : Factor;
}

static Value sum(const Value &A, const Value &B, NumberType Type) {
  return offset(A, B, [=](Term X, Term Y) { return wrap(X + Y, Type); })
      .pointingInto(A.Region ? A.Region : B.Region);
}

static Value difference(const Value &A, const Value &B, NumberType Type) {
  if (B.Region && A.Region != B.Region)
    return Value::vague();
  return offset(A, B, [=](Term X, Term Y) { return wrap(X - Y, Type); })
      .pointingInto(A.Region - B.Region);
}

static Value product(const Value &A, const Value &B, NumberType Type) {
  const uint64_t Multiple =
      std::gcd(A.isKnown() ? 0 : A.Multiple * commonFactor(B),
               B.isKnown() ? 0 : B.Multiple * commonFactor(A));
  return combine(A, B, Multiple,
                 [=](Term X, Term Y) { return wrap(X * Y, Type); });
}

Value add(const Value &A, const Value &B) { return sum(A, B, {}); }
Value subtract(const Value &A, const Value &B) { return difference(A, B, {}); }
Value multiply(const Value &A, const Value &B) { return product(A, B, {}); }

Value addScaled(const Value &A, const Value &B, int64_t Scale) {
  const uint64_t By = Scale;
  return combine(A, B,
                 std::gcd<uint64_t>(A.Multiple,
                                    B.Multiple * llvm::AbsoluteValue(Scale)),
                 [=](Term X, Term Y) {
                   return X + Term{int64_t(Y.Number * By), Y.Symbol * By,
                                   Y.Data * By};
                 })
      .pointingInto(A.Region);
}

Value advance(const Value &Address, int64_t Bytes) {
  return Bytes == 0 ? Address : add(Address, Value::known(Bytes));
}

namespace {

/// Hashes the operands of an operation whose result is unknown. The result
/// counts as data only if the thread's own index cannot have confined it:
///   bins[in[i] % 64]            // Data: it may be any bin.
///   rows[(in[i] + 8 * t) / 8]   // Not data: it may be the thread's own row.
class Hasher {
public:
  Hasher(uint64_t Salt, bool Commutes, const Value &A, const Value &B)
      : Salt(mix(Salt, 0)), SecondSalt(mix(Salt, !Commutes)),
        IsFirstUniform(A.isUniform()), IsSecondUniform(B.isUniform()) {}

  Term operator()(Term X, Term Y) const {
    const uint64_t Hash = mix(stir(Salt, X) + stir(SecondSalt, Y), 0);
    const bool IsData = (X.Data || Y.Data) &&
                        (IsFirstUniform || (!X.Number && !X.Symbol)) &&
                        (IsSecondUniform || (!Y.Number && !Y.Symbol));
    return IsData ? Term{0, 0, Hash} : Term::symbol(Hash);
  }

private:
  /// Enough that sums of operands do not give equal sums of results.
  static uint64_t stir(uint64_t With, Term T) {
    const __uint128_t Product =
        __uint128_t(T.digest() ^ With) * 0xBF58476D1CE4E5B9;
    return uint64_t(Product) ^ uint64_t(Product >> 64);
  }

  uint64_t Salt, SecondSalt;
  bool IsFirstUniform, IsSecondUniform;
};

} // namespace

/// Divides a value that is not negative. With `i = blockIdx.x * 256 + thread`,
/// `i / 32` must be seen to be equal within a warp, and `i % 32` to be known.
static Value divide(const Value &A, int64_t By, bool WantsRest,
                    NumberType Type) {
  const int64_t Common = std::gcd<int64_t>(A.Multiple, By);
  const Value Divisor = Value::known(By);
  const Operation Which = WantsRest ? Operation::Remainder : Operation::Divide;
  const Hasher Hash(unsigned(Which), false, A, Divisor);
  const uint64_t Multiple = Common == By ? A.Multiple / By : 1;
  Value Result = combine(A, Divisor, Multiple, [&](Term X, Term Y) {
    if (X.isKnown())
      return Term::known(*symbolic::compute(Which, X.Number, By, Type));
    const int64_t Whole = llvm::divideFloorSigned(X.Number, Common);
    if (Common == By && WantsRest)
      return Term::known(X.Number - Whole * By);
    if (Common == By)
      return Term{Whole, uint64_t(int64_t(X.Symbol) / By),
                  uint64_t(int64_t(X.Data) / By)};
    if (!WantsRest)
      X.Number = Whole * Common;
    return Hash(X, Y);
  });
  if (WantsRest && By % WarpSize == 0 && !Result.isKnown() &&
      Result.isUniform())
    Result.Rounded = Rounding::Rest;
  return Result;
}

/// Rewrites an operation on an unknown and a constant as one that keeps more.
static std::optional<Value> byConstant(Operation Which, const Value &A,
                                       int64_t C, NumberType Type) {
  constexpr NumberType Unsigned{64, false};
  const bool IsShift = C >= 0 && C < 31;
  if ((Which == Operation::Divide || Which == Operation::Remainder) && C > 0)
    return divide(A, C, Which == Operation::Remainder, Type);
  if (Which == Operation::ShiftLeft && IsShift)
    return product(A, Value::known(1 << C), Type);
  if (Which == Operation::ShiftRight && IsShift)
    return divide(A, 1 << C, false, Unsigned);
  C = llvm::SignExtend64(C, Type.Bits);
  if (Which == Operation::Xor && C == -1)
    return difference(Value::known(-1), A, Type);
  if (Which != Operation::And)
    return std::nullopt;
  if (C >= 0 && C < INT32_MAX && llvm::isPowerOf2_64(C + 1))
    return divide(A, C + 1, true, Unsigned);
  if (C < 0 && C > INT32_MIN && llvm::isPowerOf2_64(-C))
    return product(divide(A, -C, false, Unsigned), Value::known(-C), Type);
  return std::nullopt;
}

/// The result where one operand settles it, as in `0 & x` and `min(x, x)`.
static std::optional<Term> byIdentity(Operation Which, Term X, Term Y,
                                      NumberType Type) {
  if (Which == Operation::Minimum || Which == Operation::Maximum)
    return X == Y ? std::optional(X) : std::nullopt;
  const bool IsZero = X == Term{}
                          ? Which != Operation::Or && Which != Operation::Xor
                          : Y == Term{} && Which == Operation::And;
  return IsZero && !Type.IsFloat ? std::optional(Term{}) : std::nullopt;
}

Value calculate(Operation Which, const Value &A, const Value &B,
                NumberType Type) {
  if (!Type.IsFloat) {
    if (Which == Operation::Add)
      return sum(A, B, Type);
    if (Which == Operation::Subtract)
      return difference(A, B, Type);
    if (Which == Operation::Multiply)
      return product(A, B, Type);
    if (const std::optional<int64_t> C = B.constant(); C && !A.isKnown())
      if (std::optional<Value> Result = byConstant(Which, A, *C, Type))
        return *Result;
  }
  const Hasher Hash(unsigned(Which), symbolic::commutes(Which), A, B);
  return combine(A, B, 1, [&](Term X, Term Y) {
    if (X.isKnown() && Y.isKnown())
      if (const auto Exact = symbolic::compute(Which, X.Number, Y.Number, Type))
        return Term::known(*Exact);
    const std::optional<Term> Settled = byIdentity(Which, X, Y, Type);
    return Settled ? *Settled : Hash(X, Y);
  });
}

Value convert(const Value &From, NumberType Source, NumberType Target) {
  if (Source == Target)
    return From;
  if (!Source.IsFloat && !Target.IsFloat) {
    if (Target.Bits == 64)
      return From;
    if (From.Region)
      return Value::vague();
    return combine(From, {}, From.Multiple,
                   [=](Term X, Term) { return wrap(X, Target); });
  }
  const Value None;
  const Hasher Hash(mix(Target.Bits, Target.IsFloat), false, From, None);
  return combine(From, None, 1, [&](Term X, Term Y) {
    if (X.isKnown())
      if (const auto Exact = symbolic::convert(X.Number, Source, Target))
        return Term::known(*Exact);
    return Hash(X, Y);
  });
}

Value opaque(uint64_t Salt, llvm::ArrayRef<Value> Operands) {
  Value Result = Value::symbol(mix(Salt, 0));
  if (Operands.size() == 1)
    return combine(Operands[0], Result, 1,
                   Hasher(Salt, false, Operands[0], Result));
  for (const auto &[Index, Operand] : llvm::enumerate(Operands))
    Result = Index == 0 ? Operand
                        : combine(Result, Operand, 1,
                                  Hasher(Salt, true, Result, Operand));
  return Result;
}

} // namespace cudatidy::device
