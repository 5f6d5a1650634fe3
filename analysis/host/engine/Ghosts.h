// The fields that models add to objects, and the state of the calling thread.

#pragma once

#include "analysis/host/engine/Run.h"
#include "analysis/models/Script.h"

namespace cudatidy::host {

using models::Ghost;

inline Slot slotOf(Ghost Field) {
  return Slot(static_cast<int>(Slot::FirstGhost) + static_cast<int>(Field));
}

inline Value readGhost(Run &R, const Path &P, Value Object, Ghost Field) {
  return R.Mem.read(P, R.T.member(Object, slotOf(Field)));
}

/// A value that is made once for each entry, from what \p Key lists. It is null
/// until it is set.
Value &remembered(Run &R, StringRef What, ArrayRef<Value> Key = {});

/// The object whose ghost fields are the current device, and the current stream
/// of a framework.
Value threadState(Run &R);
inline Value currentDevice(Run &R, const Path &P) {
  return readGhost(R, P, threadState(R), Ghost::Device);
}
void setCurrentDevice(Run &R, Path &P, Value Device);
/// Notes that \p Resource is made on \p Device.
void noteDevice(Run &R, Value Resource, Value Device);
/// The device on which \p Resource was made, or null.
Value deviceOf(Run &R, Value Resource);
/// What \p Field of the thread was when the entry was called.
inline Value onEntry(Run &R, Ghost Field) {
  return R.T.initial(R.T.member(threadState(R), slotOf(Field)), R.Start);
}

/// The parameter of the entry that \p V is, or in which the caller put it. Null
/// if it has another source.
const ir::Variable *parameterBehind(const Run &R, Value V);

} // namespace cudatidy::host
