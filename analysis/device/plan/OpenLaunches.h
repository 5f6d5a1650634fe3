// Stands in for the launches of a kernel that has none in sight.

#pragma once

#include "analysis/Launch.h"
#include "analysis/device/engine/KernelFeatures.h"

namespace cudatidy::device {

/// Each count that \p Kernel is given is an input, and so is its grid. One
/// launch has a block for each item, and the other a thread. They have no site.
std::vector<Launch> openLaunches(const ir::Function &Kernel,
                                 const Features &Uses);

} // namespace cudatidy::device
