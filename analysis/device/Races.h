// Finds pairs of accesses in a run that nothing orders.

#pragma once

#include "analysis/device/Trace.h"

namespace cudatidy::device {

/// Returns the steps that it took.
uint64_t findRaces(const Trace &Log, Logic &Facts, std::vector<Fault> &Found);

} // namespace cudatidy::device
