#include "analysis/device/checkers/Divergence.h"

namespace cudatidy::device {

/// A few threads from each end that are there under different conditions.
static SmallVector<unsigned, 32> candidates(const Guards &Of, unsigned Begin,
                                            unsigned End) {
  constexpr size_t FromEachEnd = budget::device::PartedCandidates;
  SmallVector<unsigned, 32> Found;
  for (unsigned Thread = Begin; Thread < End; ++Thread)
    if (Of[Thread] != Never &&
        (Found.empty() || Of[Found.back()] != Of[Thread]))
      Found.push_back(Thread);
  if (Found.size() > 2 * FromEachEnd)
    Found.erase(Found.begin() + FromEachEnd, Found.end() - FromEachEnd);
  return Found;
}

std::optional<PartedPair> findParted(Inspection &Run, const Sync &Made,
                                     const Parting &Left, unsigned Begin,
                                     unsigned End) {
  Run.Steps += End - Begin;
  const auto Absent = candidates(Left.Gone, Begin, End);
  for (const unsigned Here : candidates(Made.Running, Begin, End))
    for (const unsigned There : Absent)
      if (Left.Gone[Here] != Left.Gone[There] &&
          Run.Facts.isPossible(
              Run.Facts.both(Made.Running[Here], Left.Gone[There]),
              Made.Assumed))
        return PartedPair{Here, There};
  return std::nullopt;
}

} // namespace cudatidy::device
