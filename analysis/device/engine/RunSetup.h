// What one run of a kernel is given.

#pragma once

#include "analysis/Budgets.h"
#include "analysis/device/Fault.h"

namespace cudatidy::device {

enum class Purpose : uint8_t {
  /// To find faults of every kind.
  Faults,
  /// Only barriers matter, so loops are cut short and races are not sought.
  Barriers,
  /// To learn what the kernel does with its pointers under any launch. There
  /// are two lanes, each of which stands for any thread of any block.
  Probe,
  /// To see how far indexes go. Only the first thread of the block and the last
  /// are run, in the first block and the last.
  Extremes,
  /// To see which part of each buffer the last block touches.
  Footprint,
};

struct RunSetup : Setting {
  Purpose For = Purpose::Faults;
  /// Stands in for every integer that the whole block reads from one address.
  std::optional<int64_t> DataSample;
  /// Runs a block at the ragged end of the grid, in place of any block.
  bool IsLastBlock = false;
  /// Another run has seen the middle rounds of its loops.
  bool IsBrief = false;
  /// It saves steps from its start, as any run does once they are scarce.
  bool IsHurried = false;
  uint64_t MostSteps = budget::device::StepsPerRun;

  static RunSetup probeOf(const ir::Function &Kernel) {
    RunSetup Given{{&Kernel, nullptr, {2, 1, 1}}, Purpose::Probe};
    Given.MostSteps = budget::device::StepsPerProbe;
    return Given;
  }

  bool isProbe() const { return For == Purpose::Probe; }

  /// Whether its lanes are not all the threads, and so no neighbours.
  bool lacksThreads() const { return isProbe() || For == Purpose::Extremes; }
  bool isSearch() const {
    return For == Purpose::Extremes || For == Purpose::Footprint;
  }

  /// The value of \p Given, if this run may rely on it.
  std::optional<int64_t> number(const LaunchNumber &Given) const {
    return Given.under(Tried.get());
  }

  /// The same for a number that only fits the launch's own block.
  std::optional<int64_t> extent(const LaunchNumber &Given) const {
    return IsBlockGuessed ? std::nullopt : number(Given);
  }
};

} // namespace cudatidy::device
