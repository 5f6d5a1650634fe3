// Guesses at the shape of a block when no launch tells it.

#pragma once

#include "analysis/device/Fault.h"
#include "analysis/device/engine/KernelFeatures.h"

namespace cudatidy::device {

/// The shapes that \p Function may be meant for, the likeliest first. They
/// keep to its launch bounds and to what \p From, if given, is sure of.
std::vector<Triple> likelyShapes(const ir::Function &Function,
                                 const Features &Uses, const Launch *From);

/// Whether the kernel may never meet this launch's block, which is one of
/// several.
bool mayBeMeantForAnother(const Launch &From);

} // namespace cudatidy::device
