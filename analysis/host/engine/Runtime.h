// Carries out the functions of the API table.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

void invokeApi(Run &R, const Call &Made, const models::Function &Api,
               Paths &All);

/// The stream that a call names with \p Given, which is null if it has none.
Value resolveStream(Run &R, Value Given);
/// The stream on which \p Call queues its work.
Value streamOf(Run &R, const Path &P, const ApiCall &Call);
/// The bytes that \p Call allocates, copies or fills, or null.
Value bytesOf(Run &R, const ApiCall &Call);
/// How the size that \p Call is given was written.
Object::Sizing sizingOf(const ApiCall &Call);
/// What \p Argument points to before any cast, or null.
const ir::Type *elementTypeOf(const Node *Argument);

} // namespace cudatidy::host
