// Holds a launch against the limits of every device and of its kernel.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// Returns whether the kernel can run with \p Numbers.
bool checkLimits(Run &R, const LaunchCall &Call, const Launch &Numbers,
                 bool Reports);

} // namespace cudatidy::host
