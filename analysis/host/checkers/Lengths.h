// Tells which inputs of a launch are its lengths, and which of its buffers are
// sized by them.

#pragma once

#include "analysis/host/checkers/SpaceBuilder.h"

namespace cudatidy::host {

/// Fills in the sets of inputs of \p Made, and LaunchBuffer::IsTiedToGrid.
/// \p Sizes are those of its buffers and of its shared memory.
void findLengths(const LaunchCall &Call, ArrayRef<Value> Sizes,
                 SpaceBuilder &Builder, Launch &Made);

} // namespace cudatidy::host
