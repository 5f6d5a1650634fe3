// The model of vector and array.
//
// An array is its elements. A vector points to them with Slot::Pointer, and
// counts them in Slot::Length.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

// Those that return a flag do nothing, and return false, for a form of the call
// that they do not know.

bool constructVector(Run &R, const Call &Made, const ir::Type &Of, Paths &All);
bool invokeContainer(Run &R, const Call &Made, const ir::Type &Of,
                     models::Model Does, Paths &All);
/// Pops the address of a vector and ends its elements.
void destroyVector(Run &R, const Node *At, Paths &All);
/// A vector that outlives the entry ends some time too. Runs the destructors of
/// the owners that were copied into one member by member.
void destroyCopies(Run &R, const Node *At, Paths &All);

} // namespace cudatidy::host
