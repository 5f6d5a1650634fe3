// C++'s operators on values that are partly unknown.

#pragma once

#include "analysis/device/engine/Value.h"
#include "analysis/symbolic/Integers.h"

namespace cudatidy::device {

using symbolic::NumberType;
using symbolic::Operation;
using symbolic::Predicate;

/// Sums and products that do not wrap, as for addresses.
Value add(const Value &A, const Value &B);
Value subtract(const Value &A, const Value &B);
Value multiply(const Value &A, const Value &B);

/// `A + B * Scale`.
Value addScaled(const Value &A, const Value &B, int64_t Scale);

/// \p Address moved on by \p Bytes.
Value advance(const Value &Address, int64_t Bytes);

Value calculate(Operation Which, const Value &A, const Value &B,
                NumberType Type = {});
Value convert(const Value &From, NumberType Source, NumberType Target);

/// An unknown function, named by \p Salt, of \p Operands in any order.
Value opaque(uint64_t Salt, llvm::ArrayRef<Value> Operands);

} // namespace cudatidy::device
