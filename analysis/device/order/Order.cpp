#include "analysis/device/order/Order.h"

namespace cudatidy::device {

Order::Order(Inspection &Run) : Run(Run), Log(Run.Log), Facts(Run.Facts) {
  for (const Sync &Made : Log.Syncs)
    if (Made.isSignal())
      Replays.try_emplace(Made.Block, Run, Copies, Made.Block);
  for (const Sync &Made : Log.Syncs) {
    // A barrier that only some threads reach has a fault of its own, or the
    // others have exited.
    if (Made.holdsBlock())
      BlockBarriers.push_back(Made.Running.isUniform() ? Made.Running[0]
                                                       : Always);
    else
      WidestTile = std::max(WidestTile, Made.Width);
    BarriersBefore.push_back(BlockBarriers.size());
    Phases.push_back(Phases.back() + (Made.holdsBlock() &&
                                      BlockBarriers.back() == Always &&
                                      !isReplayed(Made.Block)));
  }
}

unsigned Order::lastPhaseOf(const Access &Made) {
  const unsigned Thread =
      llvm::max_element(Made.Running) - Made.Running.begin();
  const unsigned Farthest = phaseOf(Made) + budget::device::GroupsInFlight;
  Guard InFlight = Made.Running[Thread];
  for (const Completion Each : Copies.completionsOf(Made, Thread))
    if ((InFlight = Facts.both(InFlight, negate(Each.When))) == Never)
      return std::min(Phases[Each.Syncs], Farthest);
  return Farthest;
}

// Only a barrier orders memory. But a read has its value before its lane comes
// to a shuffle or a vote, and no lane gets past that before the others come:
//   x = tile[lane];
//   if (__any_sync(~0u, x)) tile[lane ^ 1] = 0;
bool Order::meetInWarp(ThreadAccess First, unsigned Begin,
                       ThreadAccess Second) {
  if (First.Thread / WidestTile != Second.Thread / WidestTile)
    return false;
  const bool Reads = Log.Accesses[First.Index].Kind == AccessKind::Read;
  return llvm::any_of(
      ArrayRef(Log.Syncs).slice(Begin,
                                Log.Accesses[Second.Index].Syncs - Begin),
      [&](const Sync &Made) {
        ++Run.Steps;
        return !Made.holdsBlock() &&
               (Reads || Made.Op == models::DeviceOp::WarpBarrier) &&
               First.Thread / Made.Width == Second.Thread / Made.Width &&
               Made.names(First.Thread, Second.Thread) &&
               Made.Running[First.Thread] != Never &&
               Made.Running[Second.Thread] != Never;
      });
}

/// The condition that no event from \p Begin up to \p Second holds both.
Guard Order::unsynchronized(ThreadAccess First, unsigned Begin,
                            ThreadAccess Second) {
  if (First.Thread == Second.Thread || meetInWarp(First, Begin, Second))
    return Never;
  const unsigned From = BarriersBefore[Begin],
                 To = BarriersBefore[Log.Accesses[Second.Index].Syncs];
  const auto [Entry, IsNew] = Unsynchronized.try_emplace({From, To}, Always);
  for (unsigned Index = From; IsNew && Index < To; ++Index)
    Entry->second = Facts.both(Entry->second, negate(BlockBarriers[Index]));
  return Entry->second;
}

Guard Order::unordered(ThreadAccess First, ThreadAccess Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  if (A.Async == Queue::None &&
      (Flags.orders(A, B, Second.Thread) || Flags.orders(B, A, First.Thread)))
    return Never;
  if (const auto Own = Replays.find(A.Block); Own != Replays.end())
    return Own->second.areConcurrent(First, Second) ? Always : Never;
  if (A.Async == Queue::None)
    return unsynchronized(First, A.Syncs, Second);
  // Its barrier is another block's, or is not known.
  if (A.Async == Queue::OnBarrier)
    return Never;
  Guard Ordered = Never;
  for (const Completion Each : Copies.completionsOf(A, First.Thread))
    if (Each.Syncs <= B.Syncs)
      Ordered = Facts.either(
          Ordered,
          Facts.both(Each.When,
                     negate(unsynchronized(First, Each.Syncs, Second))));
  return negate(Ordered);
}

bool Order::isInFlight(ThreadAccess First, ThreadAccess Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  if (A.Async == Queue::None)
    return false;
  Guard InFlight =
      Facts.both(A.Running[First.Thread], B.Running[Second.Thread]);
  for (const Completion Each : Copies.completionsOf(A, First.Thread))
    if (Each.Syncs <= B.Syncs)
      InFlight = Facts.both(InFlight, negate(Each.When));
  return Facts.isPossible(InFlight);
}

} // namespace cudatidy::device
