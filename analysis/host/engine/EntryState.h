// Begins an entry with what is known to hold of members and globals.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// Puts a resource into each member or global that always has one of its kind.
/// The stack of \p P holds the entry's object and arguments.
void assumeMemberFacts(Run &R, Path &P);

} // namespace cudatidy::host
