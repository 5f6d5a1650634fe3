// Evaluates expressions.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// Pushes the value of \p E on every path.
void evaluate(Run &R, const Node &E, Paths &All);
/// The same, and ends its temporaries.
void evaluateFully(Run &R, const Node &E, Paths &All);
/// Evaluates \p E, which may be null, and drops its value.
void discard(Run &R, const Node *E, Paths &All);
/// Evaluates an address that is the same on every path, as that of an object
/// being built is. Null if there is no path.
Value evaluateTarget(Run &R, const Node &E, Paths &All);

} // namespace cudatidy::host
