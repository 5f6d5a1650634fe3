// Runs statements, loops apart.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// \p S may be null.
void execute(Run &R, const Node *S, Paths &All);
/// Leaves the value of a block that yields one on the stack.
void executeBlock(Run &R, const Node &Block, Paths &All);

/// Pops a condition, and returns the paths on which it is false. \p Then and
/// \p Else are what runs next, if that is a statement.
Paths split(Run &R, Paths &All, const Node *Then = nullptr,
            const Node *Else = nullptr);
/// Between statements: looks for lost resources, and joins paths.
void settle(Run &R, const Node *At, Paths &All);

} // namespace cudatidy::host
