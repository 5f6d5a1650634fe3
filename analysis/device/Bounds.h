// Finds the accesses of a run that are outside their object or misaligned.

#pragma once

#include "analysis/device/Trace.h"

namespace cudatidy::device {

void findBadAccesses(const Trace &Log, Logic &Facts, std::vector<Fault> &Found);

} // namespace cudatidy::device
