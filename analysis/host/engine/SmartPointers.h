// The model of unique_ptr and shared_ptr.
//
// Both keep their pointer in Slot::Pointer. A unique_ptr has its deleter in
// Slot::Deleter. A shared_ptr points with Slot::Control to a block that is like
// a unique_ptr and counts its owners in Slot::Length.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

// Those that return a flag do nothing, and return false, for a form of the call
// that they do not know.

bool constructOwner(Run &R, const Call &Made, const ir::Type &Of, Paths &All);
bool invokeOwner(Run &R, const Call &Made, const ir::Type &Of,
                 models::Model Does, Paths &All);
/// `make_unique` and `make_shared`.
bool makeOwner(Run &R, const Call &Made, Paths &All);
/// Pops the address of a smart pointer and releases what it owns.
void releaseOwned(Run &R, const ir::Type &Of, const Node *At, Paths &All);

} // namespace cudatidy::host
