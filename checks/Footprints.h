// Turns the witnesses of a race or an overrun into what a report can draw.

#pragma once

#include "analysis/device/Fault.h"
#include "checks/Details.h"

namespace cudatidy {

/// Empty for other faults, and where an address is not a known number.
Footprint footprintOf(const device::Fault &Found);

} // namespace cudatidy
