// Computes exactly where the operands are known, and keeps what it can else.

#include "analysis/device/Arithmetic.h"
#include "analysis/device/Fault.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <numeric>

using namespace clang;

namespace cudatidy::device {

int64_t bitsOf(double Number, NumberType Type) {
  return Type.Bits == 64 ? llvm::bit_cast<int64_t>(Number)
                         : llvm::bit_cast<int32_t>(float(Number));
}

double realOf(int64_t Bits, NumberType Type) {
  return Type.Bits == 64 ? llvm::bit_cast<double>(Bits)
                         : llvm::bit_cast<float>(int32_t(Bits));
}

/// An unknown value is taken not to wrap.
static Term wrap(Term T, NumberType Type) {
  if (!T.isKnown())
    T.Number = llvm::SignExtend64(T.Number, std::max(Type.Bits, 32U));
  else if (Type.IsSigned)
    T.Number = llvm::SignExtend64(T.Number, Type.Bits);
  else
    T.Number = int64_t(T.Number & (~uint64_t(0) >> (64 - Type.Bits)));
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
    Result.Rounded = std::max(A.Rounded, B.Rounded);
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
  return combine(A, B, std::gcd<uint64_t>(A.Multiple, B.Multiple * By),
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
/// counts as data only if the thread's own index cannot have confined it.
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

static std::optional<int64_t> onIntegers(BinaryOperatorKind Operator, int64_t X,
                                         int64_t Y, NumberType Type) {
  switch (Operator) {
  case BO_Div:
  case BO_Rem:
    if (Y == 0 || Y == -1)
      return std::nullopt;
    if (X >= 0 && Y > 0 && llvm::isPowerOf2_64(Y))
      return Operator == BO_Div ? X >> llvm::countr_zero(uint64_t(Y))
                                : X & (Y - 1);
    if (Type.IsSigned)
      return Operator == BO_Div ? X / Y : X % Y;
    return Operator == BO_Div ? uint64_t(X) / Y : uint64_t(X) % Y;
  case BO_Shl:
    return uint64_t(Y) >= Type.Bits ? 0 : uint64_t(X) << Y;
  case BO_Shr:
    if (uint64_t(Y) >= Type.Bits)
      return Type.IsSigned && X < 0 ? -1 : 0;
    return Type.IsSigned ? X >> Y : int64_t(uint64_t(X) >> Y);
  case BO_And:
    return X & Y;
  case BO_Or:
    return X | Y;
  case BO_Xor:
    return X ^ Y;
  default:
    return std::nullopt;
  }
}

static double onReals(BinaryOperatorKind Operator, double X, double Y) {
  switch (Operator) {
  case BO_Add:
    return X + Y;
  case BO_Sub:
    return X - Y;
  case BO_Mul:
    return X * Y;
  default:
    return X / Y;
  }
}

/// Divides a value that is not negative. With `i = blockIdx.x * 256 + thread`,
/// `i / 32` must be seen to be equal within a warp, and `i % 32` to be known.
static Value divide(const Value &A, int64_t By, bool WantsRest,
                    NumberType Type) {
  const int64_t Common = std::gcd<int64_t>(A.Multiple, By);
  const Value Divisor = Value::known(By);
  const Hasher Hash(WantsRest ? BO_Rem : BO_Div, false, A, Divisor);
  const uint64_t Multiple = Common == By ? A.Multiple / By : 1;
  Value Result = combine(A, Divisor, Multiple, [&](Term X, Term Y) {
    if (X.isKnown())
      return Term::known(
          *onIntegers(WantsRest ? BO_Rem : BO_Div, X.Number, By, Type));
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
static std::optional<Value> byConstant(BinaryOperatorKind Operator,
                                       const Value &A, int64_t C,
                                       NumberType Type) {
  const bool IsShift = C >= 0 && C < 31;
  if ((Operator == BO_Div || Operator == BO_Rem) && C > 0)
    return divide(A, C, Operator == BO_Rem, Type);
  if (Operator == BO_Shl && IsShift)
    return product(A, Value::known(1 << C), Type);
  if (Operator == BO_Shr && IsShift)
    return divide(A, 1 << C, false, {64, false});
  if (Operator != BO_And)
    return std::nullopt;
  C = llvm::SignExtend64(C, Type.Bits);
  if (C >= 0 && C < INT32_MAX && llvm::isPowerOf2_64(C + 1))
    return divide(A, C + 1, true, {64, false});
  if (C < 0 && C > INT32_MIN && llvm::isPowerOf2_64(-C))
    return product(divide(A, -C, false, {64, false}), Value::known(-C), Type);
  return std::nullopt;
}

Value calculate(BinaryOperatorKind Operator, const Value &A, const Value &B,
                NumberType Type) {
  const bool IsBitwise = Operator >= BO_And && Operator <= BO_Or;
  const Hasher Hash(
      Operator, IsBitwise || Operator == BO_Add || Operator == BO_Mul, A, B);
  if (Type.IsFloat)
    return combine(A, B, 1, [&](Term X, Term Y) {
      if (!X.isKnown() || !Y.isKnown())
        return Hash(X, Y);
      return Term::known(bitsOf(
          onReals(Operator, realOf(X.Number, Type), realOf(Y.Number, Type)),
          Type));
    });
  if (Operator == BO_Add)
    return sum(A, B, Type);
  if (Operator == BO_Sub)
    return difference(A, B, Type);
  if (Operator == BO_Mul)
    return product(A, B, Type);
  if (const std::optional<int64_t> C = B.constant(); C && !A.isKnown())
    if (std::optional<Value> Result = byConstant(Operator, A, *C, Type))
      return *Result;
  return combine(A, B, 1, [&](Term X, Term Y) {
    if (X.isKnown() && Y.isKnown())
      if (const auto Exact = onIntegers(Operator, X.Number, Y.Number, Type))
        return wrap(Term::known(*Exact), Type);
    const bool IsAbsorbed = X == Term{}
                                ? Operator != BO_Or && Operator != BO_Xor
                                : Y == Term{} && Operator == BO_And;
    return IsAbsorbed ? Term{} : Hash(X, Y);
  });
}

Value extreme(bool IsMaximum, const Value &A, const Value &B, NumberType Type) {
  const Hasher Hash(IsMaximum ? BO_GT : BO_LT, true, A, B);
  return combine(A, B, 1, [&](Term X, Term Y) {
    if (X == Y)
      return X;
    if (!X.isKnown() || !Y.isKnown())
      return Hash(X, Y);
    bool IsLess = Type.IsSigned ? X.Number < Y.Number
                                : uint64_t(X.Number) < uint64_t(Y.Number);
    if (Type.IsFloat)
      IsLess = realOf(X.Number, Type) < realOf(Y.Number, Type);
    return IsLess == IsMaximum ? Y : X;
  });
}

Value convert(const Value &From, NumberType Source, NumberType Target) {
  if (Source.Bits == Target.Bits && Source.IsSigned == Target.IsSigned &&
      Source.IsFloat == Target.IsFloat)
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
  const Hasher Hash(Target.Bits + Target.IsFloat, false, From, None);
  return combine(From, None, 1, [&](Term X, Term Y) {
    const double Real =
        Source.IsFloat ? realOf(X.Number, Source) : double(X.Number);
    if (X.isKnown() && Target.IsFloat)
      return Term::known(bitsOf(Real, Target));
    if (X.isKnown() && std::abs(Real) < 0x1p62)
      return wrap(Term::known(int64_t(Real)), Target);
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
