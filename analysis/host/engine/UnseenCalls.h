// Allows for the calls that cannot be followed.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

void invokeUnseen(Run &R, const Call &Made, Paths &All);

/// One unknown for all the calls that should give the same result, or null if
/// \p Made may give anything.
Value pureResult(Run &R, const Call &Made, ArrayRef<Value> Operands);

} // namespace cudatidy::host
