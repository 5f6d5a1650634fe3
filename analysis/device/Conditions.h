// Turns values into conditions, and conditions into values.

#pragma once

#include "analysis/device/Arithmetic.h"
#include "analysis/device/Logic.h"

namespace cudatidy::device {

struct Condition {
  Guards Holds;
  Taints Tainted;

  Condition operator!() const { return {negate(Holds), Tainted}; }
};

Condition compare(Logic &Facts, clang::BinaryOperatorKind Operator,
                  const Value &A, const Value &B, NumberType Type);

/// 1 where \p C holds, else 0. Comparing that with 0 gives \p C again.
Value valueOf(const Logic &Facts, const Condition &C);

/// `C ? A : B`.
Value choose(Logic &Facts, const Condition &C, const Value &A, const Value &B);

} // namespace cudatidy::device
