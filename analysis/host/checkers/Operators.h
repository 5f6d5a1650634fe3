// What the checkers of PyTorch's operators share. An operator is a function
// that Python calls with tensors.

#pragma once

#include "analysis/host/engine/Tensors.h"

namespace cudatidy::host {

/// The pointers that \p Call gives to the work that it queues. Empty if it
/// queues none.
SmallVector<Value, 4> buffersOf(const ApiCall &Call);
SmallVector<Value, 4> buffersOf(const LaunchCall &Call);

/// Whether the entry, and not some caller of it, has to see that \p Given is
/// fit for a kernel.
bool answersFor(Run &R, const Path &P, const Tensor &Given);

/// What holds if the entry, which ends on \p P, has succeeded. Empty if it
/// cannot have.
std::optional<Assumptions> onSuccess(const Run &R, const Path &P);

/// Whether code that is not followed may choose a device, wait, or end a
/// capture on the program's behalf. A framework's operations do none of these.
bool mayActForUser(const ir::Function *Callee);

} // namespace cudatidy::host
