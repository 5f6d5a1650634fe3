// Runs some blocks of a kernel's grid.

#pragma once

#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

RunRecord runGrid(const RunSetup &Given, KernelFeatures &Code);

} // namespace cudatidy::device
