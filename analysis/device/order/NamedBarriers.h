// The sixteen barriers of a block, as `bar.sync` and `bar.arrive` use them.

#pragma once

#include "analysis/device/order/Visit.h"
#include <map>

namespace cudatidy::device {

class NamedBarriers {
public:
  NamedBarriers(const Trace &Log, const Cohorts &Threads)
      : Log(Log), Threads(Threads) {}

  /// The event is a NamedSync, a NamedArrive, or a BlockBarrier, which is
  /// barrier 0 for all threads.
  Reply visit(const Visit &By);
  /// Ends each barrier of all threads that only exited ones have not come to.
  /// False if there is none.
  bool releaseExited(llvm::function_ref<bool(unsigned Cohort)> HasExited);
  /// Why \p Waiter can never go on.
  Breach explain(Part Waiter) const;
  /// Events have been missed, so a barrier may hold arrivals that are not seen.
  void forget();

private:
  struct Barrier {
    int64_t Expected = 0, Arrived = 0;
    /// The arrivals of this use of it, and those of the last.
    std::vector<Part> Arrivals, Earlier;
    Clock Gathered, Released;
    unsigned Uses = 0;
  };
  std::optional<Breach> check(const Barrier &Of, const Visit &By,
                              int64_t Count) const;
  static void complete(Barrier &Of);

  const Trace &Log;
  const Cohorts &Threads;
  std::map<int64_t, Barrier> ById;
  /// By cohort: the barrier at which it waits, and the use that it waits for.
  std::map<unsigned, std::pair<const Barrier *, unsigned>> Waiting;
  /// The barriers at which threads arrive without waiting, once that matters.
  std::set<int64_t> Forgotten;
};

} // namespace cudatidy::device
