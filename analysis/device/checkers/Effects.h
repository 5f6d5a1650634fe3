// Reads from the trace of a probe what a kernel does with its pointers.

#pragma once

#include "analysis/KernelEffects.h"
#include "analysis/device/engine/Trace.h"

namespace cudatidy::device {

KernelEffects effectsIn(const Trace &Log, const Logic &Facts);

} // namespace cudatidy::device
