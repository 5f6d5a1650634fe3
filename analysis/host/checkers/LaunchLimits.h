// Holds a launch against the limits of every device and of its kernel.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// Returns whether the kernel can run with \p Numbers. \p IsClamped says that
/// an exact number among them may only clamp an unknown one.
bool checkLimits(Run &R, const LaunchCall &Call, const Launch &Numbers,
                 bool IsClamped);

} // namespace cudatidy::host
