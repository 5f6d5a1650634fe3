// Atomic operations, as intrinsics, as PTX and as members of libcu++'s classes.

#pragma once

#include "analysis/device/engine/CallSite.h"
#include "analysis/device/engine/Coordinates.h"
#include "analysis/device/sync/Barriers.h"

namespace cudatidy::device {

class Atomics {
public:
  Atomics(Run &R, Accesses &Traced, Objects &Things, Coordinates &Where,
          Barriers &Order)
      : R(R), Traced(Traced), Things(Things), Where(Where), Order(Order) {}

  struct Use {
    const ir::Node &At;
    /// It replaces the value, and does not compute from it.
    bool Swaps;
    bool IsResultUsed;
  };
  /// Gives the old value.
  Value update(const Value &Address, Slot What, const Value &Operand, Use How);

  /// A function such as `atomicAdd`.
  Value callIntrinsic(const models::DeviceBuiltin &Does, const CallSite &Call);
  /// A member of `cuda::atomic` or of `cuda::atomic_ref`.
  Value callMember(const models::DeviceBuiltin &Does, const CallSite &Call);

private:
  Run &R;
  Accesses &Traced;
  Objects &Things;
  Coordinates &Where;
  Barriers &Order;
};

} // namespace cudatidy::device
