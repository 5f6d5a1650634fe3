// Enters and leaves the user's functions.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// Runs the entry with unknown arguments. Returns false if it ran out of steps.
bool runEntry(Run &R);

/// As invoke, for a callee with a body. Returns false, with the paths as they
/// were, if the call is too deep or too costly.
bool tryToFollow(Run &R, const Call &Made, Paths &All);

} // namespace cudatidy::host
