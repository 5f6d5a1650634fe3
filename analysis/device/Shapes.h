// Guesses at the shape of a block when no launch tells it.

#pragma once

#include "analysis/device/Fault.h"
#include "analysis/device/Survey.h"

namespace cudatidy::device {

inline unsigned threadsIn(Triple Shape) {
  return Shape[0] * Shape[1] * Shape[2];
}

/// The shapes that \p Function may be meant for, the likeliest first. They
/// keep to its launch bounds and to what \p From, if given, is sure of.
std::vector<Triple> likelyShapes(const FunctionDecl *Function,
                                 const Features &Uses, const Launch *From);

/// Whether the kernel may never meet this launch's block, which is one of
/// several.
bool mayBeMeantForAnother(const Launch &From, const Program &Code);

} // namespace cudatidy::device
