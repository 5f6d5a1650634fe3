// The barriers in shared memory. A *phase* of one ends when it has had the
// arrivals and the bytes that it expects.

#pragma once

#include "analysis/device/order/Visit.h"
#include <deque>
#include <map>

namespace cudatidy::device {

class Mbarriers {
public:
  Mbarriers(const Trace &Log, Cohorts &Threads);

  Reply visit(const Visit &By);
  /// Copies land as late as they can, which shows the accesses that do not wait
  /// for them. This lets the oldest land for which a cohort waits. It gives
  /// Blocks if there are none.
  Reply land();
  /// Why \p Waiter can never go on.
  Breach explain(Part Waiter) const;
  /// The first wait that passed on a phase which its cohort had done with.
  std::optional<Part> staleWait() const { return StaleWait; }
  /// Events have been missed, so no barrier's state is known.
  void forget();

  /// Whether \p Known shows that the copy \p Made of \p Cohort has landed.
  bool hasLanded(const Access &Made, unsigned Cohort, const Clock &Known) const;

private:
  struct Barrier {
    unsigned Index;
    bool IsKnown = false;
    std::optional<Part> Init;
    int64_t Expected = 0, Pending = 0;
    /// Empty if a count is not known.
    std::optional<int64_t> ExpectedBytes = 0, CopiedBytes = 0;
    /// Those that have ended, and how many had when it was initialised.
    unsigned Phases = 0, FirstPhase = 0;
    std::vector<Part> Arrivals, Earlier, Copies;
    std::optional<Part> LastExpect;
    Clock Gathered, Released;
    /// The last phase was taken to end, for want of a count of its bytes.
    bool WasEndGuessed = false;
  };
  /// What one cohort has done with one barrier.
  struct Use {
    std::optional<unsigned> ArrivedIn;
    /// The phases at its last wait, and its count of arrivals at that time.
    std::pair<unsigned, unsigned> Waited;
  };
  /// A copy has landed when this phase of this barrier has ended.
  struct Ticket {
    unsigned Barrier, Phase;
  };

  static uint64_t keyOf(const Sync &Made, unsigned Thread);
  Barrier &barrierOf(const Visit &By);
  Reply initialise(Barrier &Of, const Visit &By);
  Reply arrive(Barrier &Of, const Visit &By);
  Reply countBytes(Barrier &Of, const Visit &By);
  Reply wait(Barrier &Of, const Visit &By);
  static Breach bytesOf(const Barrier &Of, Part Otherwise);
  static void complete(Barrier &Of);

  std::deque<Barrier> All;
  std::map<uint64_t, Barrier *> ByKey;
  /// By address: its first initialisation, the threads that arrive on a
  /// pipeline's stages, and whether anybody waits for it.
  std::map<uint64_t, Part> Inits;
  std::map<uint64_t, int64_t> Arrivers;
  std::set<uint64_t> Awaited;
  bool IsForgotten = false;

  std::map<std::pair<unsigned, const Barrier *>, Use> Uses;
  /// By cohort, address and kind of event: how many stages it has used.
  std::map<std::tuple<unsigned, uint64_t, Sync::Kind>, unsigned> Turns;
  /// By cohort.
  std::map<unsigned, Barrier *> Waiting;
  std::map<unsigned, unsigned> ArrivalCounts;
  /// By cohort and event.
  std::map<std::pair<unsigned, unsigned>, Ticket> OfBulkCopies, OfCopies;
  std::optional<Part> StaleWait;
};

} // namespace cudatidy::device
