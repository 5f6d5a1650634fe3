// Decides whether two accesses to one address are a race, and describes it.

#pragma once

#include "analysis/device/Trace.h"
#include "llvm/ADT/DenseSet.h"

namespace cudatidy::device {

/// One thread's part in an access.
struct Touch {
  unsigned Index; ///< Into Trace::Accesses.
  unsigned Thread;
};

class RaceJudge {
public:
  RaceJudge(const Trace &Log, Logic &Facts, std::vector<Fault> &Found);

  /// How many barriers surely held the whole block before \p Made.
  unsigned phaseOf(const Access &Made) const { return Phases[Made.Syncs]; }

  /// Names all the accesses to the region that is searched next.
  void beginRegion(ArrayRef<unsigned> Indexes);
  /// Names those of them from which the next pairs are taken.
  void beginSpan(ArrayRef<unsigned> Indexes, bool BetweenBlocks) {
    Span = Indexes;
    IsBetweenBlocks = BetweenBlocks;
  }

  /// Returns whether the two, in program order, race. If so it adds the fault.
  bool consider(Touch First, Touch Second);

  uint64_t steps() const { return Steps; }

private:
  bool conflicts(Touch First, Touch Second) const;
  Guard unordered(Touch First, Touch Second);
  bool mayBeExclusive(Touch First, Touch Second);
  bool storesOwnValue(Touch Writer, Touch Reader) const;
  bool mayFollowFrom(Guard Skipped, Guard Running);
  void report(Touch First, Touch Second);

  const Trace &Log;
  Logic &Facts;
  std::vector<Fault> &Found;
  /// The phase for each count of synchronizations.
  std::vector<unsigned> Phases{0};
  unsigned WidestTile = 1;
  uint64_t Steps = 0;
  ArrayRef<unsigned> Span;
  bool IsBetweenBlocks = false;
  /// The atomics that come straight after a plain read of their region.
  llvm::DenseSet<const Stmt *> Previewed;
  /// How often each pair of places was looked at closely.
  llvm::DenseMap<std::pair<const Stmt *, const Stmt *>, unsigned> Tries;
  llvm::DenseMap<std::pair<unsigned, unsigned>, Guard> Unsynchronized;
};

} // namespace cudatidy::device
