// A barrier is divergent if one thread can be at it while another has gone a
// different way. Each place where threads part is reported once.

#include "analysis/device/checkers/Divergence.h"

namespace cudatidy::device {

void checkBarriers(Inspection &Run) {
  const Trace &Log = Run.Log;
  std::set<std::pair<FaultKind, const ir::Node *>> Reported;
  for (const Sync &Made : Log.Syncs) {
    if (Made.Is != Sync::BlockBarrier)
      continue;
    for (const Parting &Left : Made.Parted) {
      const FaultKind Kind = Left.IsExit ? FaultKind::ExitBeforeBarrier
                                         : FaultKind::DivergentBarrier;
      if (Reported.count({Kind, Left.Where.At}))
        continue;
      if (const auto Pair = findParted(Run, Made, Left, 0, Log.threads())) {
        Reported.emplace(Kind, Left.Where.At);
        Run.Found.push_back(
            {Kind, Log.witness(Made.Where, Pair->Present, Made.Block),
             Log.witness(Left.Where, Pair->Absent, Made.Block)});
      }
    }
  }
}

} // namespace cudatidy::device
