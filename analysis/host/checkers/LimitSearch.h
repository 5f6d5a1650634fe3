// Looks for an input that a launcher lets through, and under which the device
// rejects its launch.

#pragma once

#include "analysis/host/HostFacts.h"

namespace cudatidy::host {

/// The faults have no site and no kernel yet. \p StaticShared is what the
/// kernel's own shared variables take.
std::vector<BadLaunch> searchLimits(const Launch &Made, int64_t StaticShared);

/// Whether a test turns away some input for which the grid would be empty.
bool skipsEmptyGrid(const Launch &Made);

} // namespace cudatidy::host
