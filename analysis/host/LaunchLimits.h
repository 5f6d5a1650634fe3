// Holds a launch against the limits of every device and of its kernel.

#pragma once

#include "analysis/host/LaunchRecorder.h"

namespace cudatidy::host {

/// Reports what is wrong with \p Numbers. Returns whether the kernel can run.
bool checkLimits(Run &R, const LaunchCall &Call, const Launch &Numbers);

} // namespace cudatidy::host
