// Copies that go on after their instruction, and the waits for them.

#pragma once

#include "analysis/device/engine/Accesses.h"
#include "analysis/device/engine/Branches.h"
#include "analysis/device/sync/Barriers.h"

namespace cudatidy::device {

class AsyncCopies {
public:
  AsyncCopies(Run &R, Objects &Things, Accesses &Traced, Branches &Paths,
              Barriers &Order)
      : R(R), Things(Things), Traced(Traced), Paths(Paths), Order(Order) {}

  /// The threads of \p Readers read all of \p What, and the others may read a
  /// part.
  void readSource(const Value &From, Slot What, const Guards &Readers,
                  const ir::Node &At);
  /// Begins to fill \p To with what lies at \p From.
  void write(const Value &To, Slot What, const Value &From, Queue In,
             const ir::Node &At);

  /// Closes a group of the thread's operations.
  void commit(Queue Of, const ir::Node &At);
  /// Waits for all but the newest \p Groups.
  void drain(Queue Of, int64_t Groups, const ir::Node &At);
  /// Ties the thread's earlier copies to the present phase of \p Barrier. With
  /// \p Counts, that is one of the arrivals which it expects.
  void arriveWhenDone(const Value &Barrier, bool Counts, const ir::Node &At);

private:
  Run &R;
  Objects &Things;
  Accesses &Traced;
  Branches &Paths;
  Barriers &Order;
};

} // namespace cudatidy::device
