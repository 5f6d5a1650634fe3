// Orders the accesses of a block whose threads signal one another from
// different places in the code, as producers and consumers do.
//
// The trace has one arm of a branch before the other. The replay runs the
// events again, each cohort as far as its waits allow, and keeps a vector clock
// for each. One schedule is enough, because the barriers' rules are checked on
// the way, and under those rules all schedules give the same order.
//
// It is exact until a cohort comes to what it cannot follow, such as the rounds
// of a loop that were not run. From then on, cohorts are in *epochs*. Accesses
// are compared only within an epoch, which those share who went on from one
// place.

#pragma once

#include "analysis/device/order/CopyGroups.h"
#include "analysis/device/order/Mbarriers.h"
#include "analysis/device/order/NamedBarriers.h"

namespace cudatidy::device {

class Replay {
public:
  /// Adds the first breach of a barrier's rules to the faults of \p Run.
  Replay(Inspection &Run, CopyGroups &Copies, unsigned Block);

  /// Whether each of the two may come before the other.
  bool areConcurrent(ThreadAccess A, ThreadAccess B);

private:
  /// The epoch of a cohort about which nothing is known.
  static constexpr unsigned Lost = -1;

  /// What holds of a cohort's accesses from some count of events on.
  struct Stage {
    unsigned From = 0, Epoch = 0;
    Clock Known;
  };
  struct Agent {
    /// An index into Cohorts::Events.
    size_t Next = 0;
    /// It has come to what cannot be followed.
    bool IsParked = false;
    Stage Now;
    std::vector<Stage> History{1};
  };

  bool hasEnded(const Agent &Who) const {
    return Who.Next == Threads.Events.size();
  }
  const Sync &eventOf(const Agent &Who) const {
    return Log.Syncs[Threads.Events[Who.Next]];
  }
  bool step(unsigned Cohort);
  Reply visit(unsigned Cohort, Presence Is);
  bool meet(unsigned Cohort);
  bool isWholeWarpAt(const Sync &Made, unsigned Cohort);
  void pass(Agent &Who);
  bool unblock();
  std::optional<Breach> findDeadlock() const;
  void report(Breach Found);
  void giveUpExactness();

  const Stage &stageOf(ThreadAccess Made) const;
  bool precedes(ThreadAccess A, ThreadAccess B);

  Inspection &Run;
  const Trace &Log;
  CopyGroups &Copies;
  Cohorts Threads;
  NamedBarriers Named{Log, Threads};
  Mbarriers InMemory{Log, Threads};
  std::vector<Agent> Agents;
  /// The trace has all of the block's events.
  const bool IsWhole;
  /// No event has been missed so far, so a breach is a fault.
  bool MayBlame;
};

} // namespace cudatidy::device
