// C++'s arithmetic on known numbers. The lowering and both engines compute with
// these functions, so they cannot come to different results.

#pragma once

#include "analysis/LLVM.h"
#include "llvm/Support/MathExtras.h"

namespace cudatidy::symbolic {

/// A number of any type is held in an int64_t. An integer is held as its value,
/// except that an unsigned one of 64 bits is held as its bits. A floating-point
/// number is held as its bits.
struct NumberType {
  unsigned Bits = 64;
  bool IsSigned = true;
  bool IsFloat = false;

  bool operator==(const NumberType &Other) const {
    return Bits == Other.Bits && IsSigned == Other.IsSigned &&
           IsFloat == Other.IsFloat;
  }
};

enum class Operation : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Minimum,
  Maximum,
};

enum class Predicate : uint8_t {
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
};

inline bool isEquality(Predicate Which) {
  return Which == Predicate::Equal || Which == Predicate::NotEqual;
}
bool commutes(Operation Which);
/// Such as "<<" and "<=".
StringRef spellingOf(Operation Which);
StringRef spellingOf(Predicate Which);

/// The integer of \p Type that has the same low bits as \p Number.
inline int64_t wrap(int64_t Number, NumberType Type) {
  return Type.IsSigned
             ? llvm::SignExtend64(Number, Type.Bits)
             : int64_t(Number & llvm::maskTrailingOnes<uint64_t>(Type.Bits));
}

int64_t bitsOf(double Number, NumberType Type);
double realOf(int64_t Bits, NumberType Type);

/// Empty for a division by zero. A shift by the whole width or more gives what
/// a GPU gives: all the bits are shifted out.
std::optional<int64_t> compute(Operation Which, int64_t A, int64_t B,
                               NumberType Type);
bool holds(Predicate Which, int64_t A, int64_t B, NumberType Type);
/// Empty for a floating-point number that no integer of 63 bits is near.
std::optional<int64_t> convert(int64_t Number, NumberType From, NumberType To);

} // namespace cudatidy::symbolic
