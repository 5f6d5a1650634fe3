#include "analysis/device/sync/Barriers.h"

namespace cudatidy::device {

Sync Barriers::describe(Sync::Kind Is, const ir::Node &At,
                        unsigned Width) const {
  CUDA_TIDY_ASSERT(Width > 0);
  Sync Made{Is, R.here(At), R.block(), R.Now.Running, Width};
  Made.Assumed = R.Facts.assumed();
  if ((Is == Sync::BlockBarrier || Is == Sync::WarpOperation) &&
      !Made.Running.isUniform())
    Made.Parted = R.Parted;
  return Made;
}

void Barriers::record(Sync Made) {
  if (R.isTracing())
    R.Log.Syncs.push_back(std::move(Made));
}

void Barriers::blockBarrier(const ir::Node &At) {
  record(describe(Sync::BlockBarrier, At, Sync::WholeBlock));
  // No two threads can each hold one lock while they meet.
  R.HoldsLock = false;
}

void Barriers::clusterBarrier(const ir::Node &At) {
  if (!R.Now.Running.isUniform()) {
    R.Lost.gap(At, "a cluster's barrier that warps reach in different places "
                   "is taken to order all accesses");
    return presumeEverything(At);
  }
  Sync Made = describe(Sync::BlockBarrier, At, Sync::WholeBlock);
  Made.HoldsCluster = true;
  record(std::move(Made));
  if (R.Log.isAloneInCluster())
    return;
  R.Log.BlocksCooperate = R.Log.HasUnseenSignals = true;
  Contents.forgetUnwrittenInGlobal();
  Contents.havocShared();
}

void Barriers::gridBarrier(const ir::Node &At) {
  Sync Made = describe(Sync::BlockBarrier, At, Sync::WholeBlock);
  Made.HoldsCluster = true;
  record(std::move(Made));
  R.Log.BlocksCooperate = true;
  R.Lost.approximation(At, "blocks wait for one another here, so races between "
                           "them are not sought");
  Contents.forgetUnwrittenInGlobal();
}

void Barriers::namedBarrier(const ir::Node &At, const Value &Id,
                            const Value &Count, bool Waits) {
  if (Waits && Id.isUniform() && R.Now.Running.isUniform() &&
      (Count.constant() == 0 || Count.constant() == threadsIn(R.Given.Block)))
    return blockBarrier(At);
  note(Waits ? Sync::NamedSync : Sync::NamedArrive, At, {Id, Count});
  if (Waits)
    Contents.havocShared();
}

// One arm of a branch runs to its end before the other begins. So after a wait,
// shared memory does not hold what the threads of the other arm have put there.
void Barriers::signal(Sync::Kind Is, const ir::Node &At, Signal Says) {
  const Space In = Says.Object.Region > 0 ? R.Log.Regions[Says.Object.Region].In
                                          : Space::Local;
  if (In == Space::Cluster)
    return;
  if (In != Space::Shared || Says.Object.IsVague) {
    R.Lost.gap(At, "it is not known which barrier this is, so it is taken to "
                   "order all accesses");
    presumeEverything(At);
  } else {
    note(Is, At, std::move(Says));
  }
  if (Is == Sync::Wait)
    Contents.havocShared();
}

void Barriers::fence(const ir::Node &At) {
  note(Sync::Fence, At);
  Contents.forgetUnwrittenInGlobal();
}

void Barriers::note(Sync::Kind Is, const ir::Node &At, Signal Says) {
  Sync Made = describe(Is, At, 1);
  Made.Says = std::move(Says);
  record(std::move(Made));
}

void Barriers::presume(const ir::Node &At, unsigned Width) {
  const Trace &Log = R.Log;
  const Sync *Last = Log.Syncs.empty() ? nullptr : &Log.Syncs.back();
  const bool AddsNothing =
      Last && Last->Is == Sync::Presumed && Last->Width == Width &&
      Last->Block == R.block() && Last->Running == R.Now.Running &&
      (Log.Accesses.empty() || Log.Accesses.back().Syncs < Log.Syncs.size());
  if (!AddsNothing)
    record(describe(Sync::Presumed, At, Width));
}

void Barriers::presumeRounds(const ir::Node &Loop, const LoopSummary &Summary) {
  Sync Made = describe(Sync::Presumed, Loop,
                       Summary.HasBarrier ? Sync::WholeBlock : WarpSize);
  Made.HidesWaits = true;
  Made.HidesSignals = Summary.HasSignal;
  record(std::move(Made));
}

void Barriers::presumeEverything(const ir::Node &At) {
  Sync Made = describe(Sync::Presumed, At, Sync::WholeBlock);
  Made.Running = Always;
  Made.HidesWaits = Made.HidesSignals = true;
  record(std::move(Made));
  R.Log.BlocksCooperate = true;
  Contents.havocAll();
}

} // namespace cudatidy::device
