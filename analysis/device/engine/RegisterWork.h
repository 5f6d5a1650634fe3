// Leaves out the matrix products of a long kernel. They are most of its work,
// and in registers they can reach no address and no barrier:
//
//   gemm(mma, fragments_a(_, _, k), fragments_b(_, _, k), accumulators);

#pragma once

#include "analysis/device/engine/CallSite.h"
#include "analysis/device/sync/Barriers.h"

namespace cudatidy::device {

/// If \p Call only multiplies matrices in local objects, makes those vague in
/// place of running it. Its callee has a body.
bool skipRegisterWork(Run &R, Barriers &Order, const CallSite &Call);

} // namespace cudatidy::device
