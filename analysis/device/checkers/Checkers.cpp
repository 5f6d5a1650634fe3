#include "analysis/device/checkers/Checkers.h"

namespace cudatidy::device {

/// Whether \p Found holds however much code is missing.
static bool restsOnNothingAbsent(const Fault &Found) {
  return Found.Kind == FaultKind::DivergentBarrier ||
         Found.Kind == FaultKind::ExitBeforeBarrier ||
         Found.Kind == FaultKind::BadWidth;
}

std::vector<Fault> findFaults(RunRecord &Record, const RunSetup &Given) {
  Inspection Run{Record.Log, Record.Facts, Record.Lost, Record.Steps};
  checkBarriers(Run);
  checkWarpOperations(Run);
  checkDeferredFaults(Run);
  checkResults(Run);
  checkAllocations(Run);
  checkBounds(Run);
  // Under trial values, a race may come of sizes that never go together.
  if (Given.For == Purpose::Faults && !Given.Tried) {
    checkRaces(Run);
    checkTickets(Run);
    checkExits(Run);
    checkClusters(Run);
    checkProxyFences(Run);
  }
  if (Record.Log.LacksCode)
    llvm::erase_if(Run.Found, std::not_fn(restsOnNothingAbsent));
  for (Fault &Each : Run.Found)
    Each.Under = static_cast<const Setting &>(Given);
  return std::move(Run.Found);
}

} // namespace cudatidy::device
