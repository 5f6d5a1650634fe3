#include "analysis/device/plan/Outcome.h"
#include "analysis/device/checkers/Checkers.h"
#include "analysis/device/plan/Wrappers.h"

namespace cudatidy::device {

// Barriers that count threads add up only under the right block. A launch bound
// is taken to name that one.
static bool miscounts(const RunSetup &Given, ArrayRef<Fault> Faults) {
  return Given.IsBlockGuessed &&
         Given.Function->description().LaunchBound != threadsIn(Given.Block) &&
         llvm::any_of(Faults, [](const Fault &Each) {
           return isAboutArrivals(Each.Kind);
         });
}

static Fit fitOf(const Trace &Log, const RunSetup &Given,
                 ArrayRef<Fault> Faults) {
  if (Log.End == Ending::Trapped || miscounts(Given, Faults))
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
      Suits(fitOf(Record.Log, Given, Faults)) {
  if (miscounts(Given, Faults))
    Faults.clear();
  llvm::for_each(Faults, liftFromWrappers);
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
    HasSignal |= Made.isSignal();
    HasWarpBarrier |= Made.Is == Sync::WarpOperation &&
                      Made.Op == models::DeviceOp::WarpBarrier &&
                      Made.Width <= WarpSize;
  }
}

} // namespace cudatidy::device
