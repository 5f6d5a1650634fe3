#include "analysis/device/sync/AsyncCopies.h"

namespace cudatidy::device {

void AsyncCopies::readSource(const Value &From, Slot What,
                             const Guards &Readers, const ir::Node &At) {
  if (From.Region <= 0 || R.Log.Regions[From.Region].In != Space::Global)
    return;
  Things.escape(From, false, At);
  Paths.narrow(Readers,
               [&] { Traced.record(AccessKind::Read, From, What, At); });
}

void AsyncCopies::write(const Value &To, Slot What, const Value &From, Queue In,
                        const ir::Node &At) {
  if (To.Region <= 0 || R.Log.Regions[To.Region].In == Space::Global)
    return Things.escape(To, true, At);
  What.Async = In;
  // Two copies from one address bring the same.
  Traced.record(AccessKind::Write, To, What, At, Value(From).pointingInto(0));
  // A pipeline often leaves out the copies of tiles whose values it then masks.
  Things.memory().havoc(To.Region);
}

void AsyncCopies::commit(Queue Of, const ir::Node &At) {
  Signal Says;
  Says.Of = Of;
  Order.note(Sync::Commit, At, std::move(Says));
}

void AsyncCopies::drain(Queue Of, int64_t Groups, const ir::Node &At) {
  Signal Says{{}, Value::known(std::max<int64_t>(Groups, 0))};
  Says.Of = Of;
  Order.note(Sync::Drain, At, std::move(Says));
}

void AsyncCopies::arriveWhenDone(const Value &Barrier, bool Counts,
                                 const ir::Node &At) {
  Signal Says{Barrier, Value::known(Counts)};
  Says.Of = Queue::Copies;
  Order.signal(Sync::Arrive, At, std::move(Says));
}

} // namespace cudatidy::device
