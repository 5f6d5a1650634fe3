// Leaves out the arithmetic of a long kernel. It is most of its work, and in
// registers it can reach no address and no barrier:
//
//   gemm(mma, fragments_a(_, _, k), fragments_b(_, _, k), accumulators);
//   sum += integral(&shells[i], &shells[j]);

#pragma once

#include "analysis/device/engine/CallSite.h"
#include "analysis/device/sync/Barriers.h"

namespace cudatidy::device {

/// If \p Call only multiplies matrices in local objects, makes those vague in
/// place of running it. Its callee has a body.
bool skipRegisterWork(Run &R, Barriers &Order, const CallSite &Call);

/// Whether steps are scarce, and \p Call is a long computation of floats that
/// is given nothing to write but local objects. Its callee has a body.
bool isSpareArithmetic(Run &R, const CallSite &Call);

} // namespace cudatidy::device
