// Finds the parts of a result that the host copies back and no block wrote.

#include "analysis/device/checkers/Checkers.h"

namespace cudatidy::device {

void checkResults(Inspection &Run) {
  for (const UnwrittenPart &Part : Run.Log.Unwritten) {
    const Region &About = Run.Log.Regions[Part.Region];
    if (const ir::Type &Of = *About.Name->Of->Element;
        Of.Is == ir::Type::Record && Part.Offset % Of.size() != 0) {
      Run.Lost.veto(*Part.ReadBack, "the unwritten bytes may be padding, or "
                                    "members that are left unset on purpose");
      continue;
    }
    Run.Found.push_back({FaultKind::UnwrittenResult,
                         {Part.ReadBack},
                         {},
                         About.Origin,
                         About.Name,
                         About.nameOf(Term::known(Part.Offset))});
    Run.Found.back().IsSizeTrial = About.IsSizeTrial;
  }
}

} // namespace cudatidy::device
