// Tells on which side memory is, and on which a call needs it.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

bool isOnDevice(Value Address);
/// Whether \p Address is that of a `__device__` or `__constant__` variable.
bool isSymbol(Value Address);
/// Notes that the unknown \p Address is that of ordinary host memory.
void noteOnHost(Run &R, Value Address);
/// Notes that it is that of device memory.
void noteOnDevice(Run &R, Value Address);
bool isPageable(Run &R, const Path &P, Value Address);
bool isPinned(const Path &P, Value Address);

/// Whether \p Address is of memory that was allocated in the order of a stream.
/// Freeing that waits for nothing.
bool isStreamOrdered(Value Address);

/// The side on which \p Use must point, if that is known.
std::optional<models::Space> requiredSpace(const Path &P, const ApiCall &Call,
                                           const models::Access &Use);
/// How the pointer that \p Use touches is on the wrong side, if it is.
std::optional<SpaceError::Fault> wrongSide(Run &R, const Path &P,
                                           const ApiCall &Call,
                                           const models::Access &Use);
/// Whether a copy or a computation may have the memory of the host at one end.
bool mayInvolveHost(const Path &P, const ApiCall &Call);
/// Whether the work of a call that transfers is done when it returns.
bool isSynchronous(Run &R, const Path &P, const ApiCall &Call);

} // namespace cudatidy::host
