// Finds witnesses for threads that have parted.

#pragma once

#include "analysis/device/checkers/Checkers.h"

namespace cudatidy::device {

struct PartedPair {
  unsigned Present, Absent;
};

/// A thread that is at \p Made and one that \p Left keeps away, both from
/// \p Begin up to \p End, which can be in those two places at once.
std::optional<PartedPair> findParted(Inspection &Run, const Sync &Made,
                                     const Parting &Left, unsigned Begin,
                                     unsigned End);

} // namespace cudatidy::device
