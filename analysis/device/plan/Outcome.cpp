#include "analysis/device/plan/Outcome.h"
#include "analysis/device/checkers/Checkers.h"

namespace cudatidy::device {

static Fit fitOf(const Trace &Log, ArrayRef<Fault> Faults) {
  if (Log.End == Ending::Trapped)
    return fit::Fails;
  if (llvm::any_of(Faults, [](const Fault &Each) {
        return Each.Kind == FaultKind::OutOfBounds;
      }))
    return fit::Overruns;
  return Log.ReadsUnwritten || Log.OverrunsRow ? fit::Doubtful : fit::Good;
}

Outcome::Outcome(RunRecord Record, const RunSetup &Given)
    : Given(Given), Faults(findFaults(Record, Given)),
      Lost(std::move(Record.Lost)), Steps(Record.spent()), End(Record.Log.End),
      Suits(fitOf(Record.Log, Faults)) {
  const Trace &Log = Record.Log;
  for (const Access &Made : Log.Accesses) {
    if (Log.Regions[Made.Address.Region].In != Space::Shared)
      continue;
    HasUnknownIndex |= !Made.Address.isKnown();
    HasLengthGuard |= Made.Kind == AccessKind::Write &&
                      !Made.Running.isUniform() && !isDecided(Made.Running);
  }
  for (const Sync &Made : Log.Syncs) {
    HasLengthGuard |= Made.MayLackSources && !isDecided(Made.Running);
    HasBlockBarrier |= Made.Is == Sync::BlockBarrier;
    HasWarpBarrier |= Made.Is == Sync::WarpOperation &&
                      Made.Op == models::DeviceOp::WarpBarrier &&
                      Made.Width <= WarpSize;
  }
}

} // namespace cudatidy::device
