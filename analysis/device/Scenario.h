// What one run of a kernel is given, and what comes of it.

#pragma once

#include "analysis/device/Fault.h"

namespace cudatidy::device {

class Survey;

/// A step is about one operation of one thread.
constexpr uint64_t StepsPerRun = 12'000'000;

struct Scenario : Setting {
  /// Stands in for every integer that the whole block reads from one address.
  std::optional<int64_t> DataSample;
  /// Runs a block at the ragged end of the grid, in place of any block.
  bool IsLastBlock = false;
  /// Only barriers matter, so loops are cut short and races are not sought.
  bool IsForBarriers = false;
  uint64_t MostSteps = StepsPerRun;

  /// The value of \p Given, if this run may rely on it.
  std::optional<int64_t> number(const MaybeNumber &Given) const {
    if (!Given || (Given->IsTrial && !UsesTrials))
      return std::nullopt;
    return Given->Value;
  }

  /// The same for a number that only fits the launch's own block.
  std::optional<int64_t> extent(const MaybeNumber &Given) const {
    return IsBlockGuessed ? std::nullopt : number(Given);
  }
};

struct Outcome {
  std::vector<Fault> Faults;
  uint64_t Steps = 0;
  bool IsFinished = false;
  /// An assertion fails, so the kernel is not meant to run like this.
  bool Traps = false;
  /// Signs that the block's shape does not suit the shared arrays: an element
  /// is read that nobody wrote, or an index runs on into the next row.
  bool Misfits = false;
  /// Shared memory is indexed with an unknown.
  bool HasUnknownIndex = false;
  /// Which threads write shared memory, or shuffle, depends on an unknown.
  bool HasLengthGuard = false;
  bool HasBlockBarrier = false, HasWarpBarrier = false;
};

Outcome run(Survey &Code, const Scenario &Given);

} // namespace cudatidy::device
