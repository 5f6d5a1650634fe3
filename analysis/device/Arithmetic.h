// C++'s operators on values that are partly unknown.

#pragma once

#include "analysis/device/Value.h"
#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/ArrayRef.h"

namespace cudatidy::device {

struct NumberType {
  unsigned Bits = 64;
  bool IsSigned = true;
  bool IsFloat = false;
};

/// Sums and products that do not wrap, as for addresses.
Value add(const Value &A, const Value &B);
Value subtract(const Value &A, const Value &B);
Value multiply(const Value &A, const Value &B);

/// `A + B * Scale`.
Value addScaled(const Value &A, const Value &B, int64_t Scale);

/// \p Address moved on by \p Bytes.
Value advance(const Value &Address, int64_t Bytes);

/// Any binary operator but the comparisons, logical ones and assignments.
Value calculate(clang::BinaryOperatorKind Operator, const Value &A,
                const Value &B, NumberType Type);

Value extreme(bool IsMaximum, const Value &A, const Value &B, NumberType Type);
Value convert(const Value &From, NumberType Source, NumberType Target);

/// An unknown function, named by \p Salt, of \p Operands in any order.
Value opaque(uint64_t Salt, llvm::ArrayRef<Value> Operands);

/// Floating-point numbers are held as their bits.
int64_t bitsOf(double Number, NumberType Type);
double realOf(int64_t Bits, NumberType Type);

} // namespace cudatidy::device
