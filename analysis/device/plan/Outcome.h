// What the planner needs to know of a run once its trace is gone.

#pragma once

#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

/// How well a guessed block suits a kernel, judged by what its run does. A
/// larger number is better.
using Fit = unsigned;
namespace fit {
/// An assertion fails, or the arrivals at a barrier do not add up.
constexpr Fit Fails = 0;
/// An access leaves its object.
constexpr Fit Overruns = 1;
/// An element is read that nobody wrote, or an index runs into the next row.
constexpr Fit Doubtful = 2;
constexpr Fit Good = 3;
} // namespace fit

struct Outcome {
  /// Runs the checkers on \p Record.
  Outcome(RunRecord Record, const RunSetup &Given);

  RunSetup Given;
  std::vector<Fault> Faults;
  Shortfalls Lost;
  uint64_t Steps;
  Ending End;
  Fit Suits;
  /// Shared memory is indexed with an unknown.
  bool HasUnknownIndex = false;
  /// Which threads write shared memory, or shuffle, depends on an unknown.
  bool HasLengthGuard = false;
  bool HasBlockBarrier = false, HasWarpBarrier = false, HasSignal = false;
};

} // namespace cudatidy::device
