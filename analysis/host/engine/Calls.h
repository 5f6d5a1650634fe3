// Finds out what a call calls.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

void evaluateCall(Run &R, const Node &E, Paths &All);

/// Pops the operands of \p Made and pushes its result.
void invoke(Run &R, const Call &Made, Paths &All);
/// The same, with the address of a function below the operands.
void invokePointer(Run &R, Call Made, Paths &All);

} // namespace cudatidy::host
