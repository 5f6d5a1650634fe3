// Turns values into conditions, and conditions into values.

#pragma once

#include "analysis/device/engine/Arithmetic.h"
#include "analysis/device/engine/Logic.h"

namespace cudatidy::device {

struct Condition {
  Guards Holds;
  Taints Tainted;

  Condition operator!() const { return {negate(Holds), Tainted}; }
};

Condition compare(Logic &Facts, Predicate Which, const Value &A, const Value &B,
                  NumberType Type);

/// Whether a count that was rounded by hand meets a thread's own number. Such a
/// test is vague, since it may or may not split the block.
bool comparesRoundedCount(const Value &A, const Value &B);

/// Notes the bounds of a value that a constant has clamped, so that no thread
/// past them is taken to pass a test of it:
///   int count = min(32, n - first);
///   if (threadIdx.x < count) tile[threadIdx.x] = in[first + threadIdx.x];
void confine(Logic &Facts, const Value &Clamped, Operation By, int64_t Bound);

/// 1 where \p C holds, else 0. Comparing that with 0 gives \p C again.
Value valueOf(const Logic &Facts, const Condition &C);

/// `C ? A : B`.
Value choose(Logic &Facts, const Condition &C, const Value &A, const Value &B);

} // namespace cudatidy::device
