// Library calls in which a block or a warp moves data together.

#pragma once

#include "analysis/device/engine/UnknownCalls.h"

namespace cudatidy::device {

class Collectives {
public:
  Collectives(Run &R, Barriers &Order, UnknownCalls &Unknown)
      : R(R), Order(Order), Unknown(Unknown) {}

  /// A member or a constructor of one of CUB's block collectives.
  Value callOnBlock(const models::DeviceBuiltin &Does, const CallSite &Call);
  Value callOnWarp(const models::DeviceBuiltin &Does, const CallSite &Call);
  /// `load_matrix_sync` or `store_matrix_sync`.
  Value callOnMatrix(models::DeviceOp Op, const CallSite &Call);

private:
  Value keepToLeaders(Value Result, int64_t Width, const CallSite &Call);
  void accessBy(unsigned Thread, AccessKind Kind, const Value &Storage,
                const CallSite &Call);

  Run &R;
  Barriers &Order;
  UnknownCalls &Unknown;
};

} // namespace cudatidy::device
