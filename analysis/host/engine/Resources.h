// Follows allocations and handles from their creation to their release.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// A new resource, which each path must then hold(). \p Exists is the condition
/// that acquiring it succeeded, or null.
Value createResource(Run &R, models::Family Of, StringRef Noun,
                     const Site *Made, Value Exists);
Resource &hold(Run &R, Path &P, Value Id, Value Into = nullptr);
void release(Run &R, Path &P, Value V, models::Family Releaser, const Site *At);

/// Drops the resources to which no pointer is left, and tells the checkers of
/// those that were still to be released.
void sweep(Run &R, Path &P, const Node *At, Loss How);

/// The resources that are ours on some path.
SmallVector<Value, 8> ownedIn(const Paths &All);
/// After a loop whose rounds were not all followed, gives up on whatever the
/// other rounds may have released. \p Owned are those from before it.
void settleLoop(Run &R, Paths &Done, ArrayRef<Value> Owned, unsigned Started);

} // namespace cudatidy::host
