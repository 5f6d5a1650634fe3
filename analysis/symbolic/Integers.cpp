#include "analysis/symbolic/Integers.h"
#include "llvm/ADT/bit.h"
#include <cmath>

namespace cudatidy::symbolic {

bool commutes(Operation Which) {
  return llvm::is_contained({Operation::Add, Operation::Multiply,
                             Operation::And, Operation::Or, Operation::Xor,
                             Operation::Minimum, Operation::Maximum},
                            Which);
}

StringRef spellingOf(Operation Which) {
  static constexpr llvm::StringLiteral Names[] = {
      "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "min", "max"};
  return Names[static_cast<int>(Which)];
}

StringRef spellingOf(Predicate Which) {
  static constexpr llvm::StringLiteral Names[] = {"==", "!=", "<",
                                                  "<=", ">",  ">="};
  return Names[static_cast<int>(Which)];
}

int64_t bitsOf(double Number, NumberType Type) {
  return Type.Bits == 64 ? llvm::bit_cast<int64_t>(Number)
                         : llvm::bit_cast<int32_t>(float(Number));
}

double realOf(int64_t Bits, NumberType Type) {
  return Type.Bits == 64 ? llvm::bit_cast<double>(Bits)
                         : llvm::bit_cast<float>(int32_t(Bits));
}

static std::optional<double> computeReal(Operation Which, double A, double B) {
  switch (Which) {
  case Operation::Add:
    return A + B;
  case Operation::Subtract:
    return A - B;
  case Operation::Multiply:
    return A * B;
  case Operation::Divide:
    return A / B;
  case Operation::Minimum:
    return std::fmin(A, B);
  case Operation::Maximum:
    return std::fmax(A, B);
  default:
    return std::nullopt;
  }
}

static std::optional<int64_t> divide(bool WantsRest, int64_t A, int64_t B,
                                     NumberType Type) {
  if (B == 0)
    return std::nullopt;
  // A kernel does this for each thread, and mostly by a power of two.
  if (A >= 0 && B > 0 && llvm::isPowerOf2_64(B))
    return WantsRest ? A & (B - 1) : A >> llvm::countr_zero(uint64_t(B));
  if (!Type.IsSigned)
    return WantsRest ? uint64_t(A) % B : uint64_t(A) / B;
  if (B == -1)
    return WantsRest ? 0 : wrap(-uint64_t(A), Type);
  return WantsRest ? A % B : A / B;
}

std::optional<int64_t> compute(Operation Which, int64_t A, int64_t B,
                               NumberType Type) {
  if (Type.IsFloat) {
    const auto Real = computeReal(Which, realOf(A, Type), realOf(B, Type));
    return Real ? std::optional(bitsOf(*Real, Type)) : std::nullopt;
  }
  const uint64_t X = A, Y = B;
  switch (Which) {
  case Operation::Add:
    return wrap(X + Y, Type);
  case Operation::Subtract:
    return wrap(X - Y, Type);
  case Operation::Multiply:
    return wrap(X * Y, Type);
  case Operation::Divide:
  case Operation::Remainder:
    return divide(Which == Operation::Remainder, A, B, Type);
  case Operation::ShiftLeft:
    return Y >= Type.Bits ? 0 : wrap(X << Y, Type);
  case Operation::ShiftRight:
    if (Y >= Type.Bits)
      return Type.IsSigned && A < 0 ? -1 : 0;
    return Type.IsSigned ? A >> Y : int64_t(X >> Y);
  case Operation::And:
    return wrap(A & B, Type);
  case Operation::Or:
    return wrap(A | B, Type);
  case Operation::Xor:
    return wrap(A ^ B, Type);
  case Operation::Minimum:
  case Operation::Maximum:
    break;
  }
  return holds(Predicate::Less, A, B, Type) == (Which == Operation::Minimum)
             ? A
             : B;
}

template <typename Number>
static bool compare(Predicate Which, Number A, Number B) {
  switch (Which) {
  case Predicate::Equal:
    return A == B;
  case Predicate::NotEqual:
    return A != B;
  case Predicate::Less:
    return A < B;
  case Predicate::LessOrEqual:
    return A <= B;
  case Predicate::Greater:
    return A > B;
  case Predicate::GreaterOrEqual:
    break;
  }
  return A >= B;
}

bool holds(Predicate Which, int64_t A, int64_t B, NumberType Type) {
  if (Type.IsFloat)
    return compare(Which, realOf(A, Type), realOf(B, Type));
  return Type.IsSigned ? compare(Which, A, B) : compare<uint64_t>(Which, A, B);
}

std::optional<int64_t> convert(int64_t Number, NumberType From, NumberType To) {
  if (!From.IsFloat && !To.IsFloat)
    return wrap(Number, To);
  const double Real = From.IsFloat    ? realOf(Number, From)
                      : From.IsSigned ? double(Number)
                                      : double(uint64_t(Number));
  if (To.IsFloat)
    return bitsOf(Real, To);
  if (std::abs(Real) < 0x1p62)
    return wrap(int64_t(Real), To);
  return std::nullopt;
}

} // namespace cudatidy::symbolic
