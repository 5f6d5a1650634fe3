// Says which accesses of one block the synchronization in a trace puts in
// order.

#pragma once

#include "analysis/device/order/Handoffs.h"
#include "analysis/device/order/Replay.h"

namespace cudatidy::device {

class Order {
public:
  /// Adds the breaches of barriers' rules to the faults of \p Run.
  explicit Order(Inspection &Run);

  /// Accesses in different phases are ordered. A phase ends at a barrier that
  /// surely holds the whole block.
  unsigned phaseOf(const Access &Made) const { return Phases[Made.Syncs]; }
  /// The last phase in which an asynchronous access may go on.
  unsigned lastPhaseOf(const Access &Made);

  /// The condition under which nothing orders the two, which are in the order
  /// of the trace.
  Guard unordered(ThreadAccess First, ThreadAccess Second);
  /// Whether \p First may still be going on at \p Second, whatever barriers of
  /// the block stand between them.
  bool isInFlight(ThreadAccess First, ThreadAccess Second);

  /// Whether the threads of \p Block signal one another from different places.
  bool isReplayed(unsigned Block) const { return Replays.count(Block); }
  const Handoffs &flags() const { return Flags; }

private:
  bool meetInWarp(ThreadAccess First, unsigned Begin, ThreadAccess Second);
  Guard unsynchronized(ThreadAccess First, unsigned Begin, ThreadAccess Second);

  Inspection &Run;
  const Trace &Log;
  Logic &Facts;
  CopyGroups Copies{Run};
  Handoffs Flags{Log};
  std::map<unsigned, Replay> Replays;

  /// The conditions under which the barriers of the block count.
  std::vector<Guard> BlockBarriers;
  /// For each count of events: the phase, and the count of those barriers.
  std::vector<unsigned> Phases{0}, BarriersBefore{0};
  unsigned WidestTile = 1;
  llvm::DenseMap<std::pair<unsigned, unsigned>, Guard> Unsynchronized;
};

} // namespace cudatidy::device
