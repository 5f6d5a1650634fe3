// Finds when a thread knows that one of its asynchronous operations is done.
// That is at the first wait which leaves fewer groups in flight than the thread
// has committed since:
//
//   copy(a); commit();    copy(b); commit();
//   wait<1>();            // `a` has landed, and `b` may not have.

#pragma once

#include "analysis/device/checkers/Inspection.h"
#include <map>

namespace cudatidy::device {

struct Completion {
  /// The operation is as an ordinary access with so many events before it.
  unsigned Syncs;
  /// Commits and waits may stand under tests of unknowns.
  Guard When;
};

class CopyGroups {
public:
  explicit CopyGroups(Inspection &Run) : Run(Run) {}

  /// In the order of the trace. Their conditions exclude one another.
  ArrayRef<Completion> completionsOf(const Access &Made, unsigned Thread);

private:
  struct Events {
    /// The commits and waits of one queue, as indexes into Trace::Syncs.
    std::vector<unsigned> Indexes;
    /// Equal for threads that make the same of them.
    Lanes<uint64_t> Habits;
  };
  const Events &eventsOf(Queue Of);
  std::vector<Completion> follow(ArrayRef<unsigned> Later, unsigned Block,
                                 unsigned Thread);

  Inspection &Run;
  std::map<Queue, Events> ByQueue;
  std::map<std::tuple<const unsigned *, unsigned, uint64_t>,
           std::vector<Completion>>
      Known;
};

} // namespace cudatidy::device
