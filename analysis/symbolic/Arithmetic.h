// The operations of C++'s number types, on terms.
//
// Known numbers wrap exactly as their type does. An unknown is taken not to,
// since code that counts on it is rare and its formula would be of no use:
//
//   size_t limit = SIZE_MAX;    held as -1, and compared as the greatest
//   unsigned last = n - 1;      held as n - 1, and compared as the greatest
//                               where that is negative
//   int bytes = n * 4;          held as 4 * n

#pragma once

#include "analysis/symbolic/Assumptions.h"

namespace cudatidy::symbolic {

class Arithmetic {
public:
  /// A comparison may add to \p Known that an unsigned input is not negative.
  Arithmetic(Terms &T, Assumptions &Known) : T(T), Known(Known) {}

  /// \p Number is as Integers.h holds it.
  static Value constant(Terms &T, int64_t Number, NumberType Type);
  Value apply(Operation Which, Value A, Value B, NumberType Type);
  /// 1 or 0.
  Value compare(Predicate Which, Value A, Value B, NumberType Type);
  Value convert(Value V, NumberType From, NumberType To);

private:
  Value applyToReals(Operation Which, Value A, Value B);
  Value wrapped(Value V, NumberType Type);
  Value less(Value A, Value B, NumberType Type);
  bool mayHaveWrapped(Value V) const;

  Terms &T;
  Assumptions &Known;
};

} // namespace cudatidy::symbolic
