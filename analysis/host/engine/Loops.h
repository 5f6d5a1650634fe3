// Runs loops.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

void executeLoop(Run &R, const Node &Loop, Paths &All);

/// Moves what has changed since Run::Changes had \p FirstChange items ahead by
/// an unknown number of rounds.
void widen(Run &R, size_t FirstChange, Paths &All);

} // namespace cudatidy::host
