// Evaluates loads, stores and copies.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

void evaluateLoad(Run &R, const Node &Load, Paths &All);
/// For a Store and for an Update.
void evaluateStore(Run &R, const Node &Store, Paths &All);
void evaluateCopy(Run &R, const Node &Copy, Paths &All);
/// For a Clear and for a Havoc.
void evaluateFill(Run &R, const Node &Fill, Paths &All);

/// The host reads or writes memory.
void access(Run &R, Path &P, Value Address, bool Writes, const Node *At);
/// The program has gone through \p Pointer. A later test for null, as in a
/// defensive macro, has only one outcome.
void assumeNotNull(Path &P, Value Pointer);
/// The owner at \p From is copied member by member, so two will release what it
/// holds.
void noteShallowCopy(Run &R, const Path &P, Value From, const Node *At);
/// `A Which B` in the type \p Of.
Value combine(Run &R, Path &P, Operation Which, Value A, Value B,
              const ir::Type &Of);
Value convert(Run &R, Path &P, Value V, const ir::Type &From,
              const ir::Type &To);

} // namespace cudatidy::host
