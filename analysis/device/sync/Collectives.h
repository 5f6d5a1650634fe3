// Library calls in which a block or a warp moves data together.

#pragma once

#include "analysis/device/engine/UnknownCalls.h"

namespace cudatidy::device {

class Collectives {
public:
  Collectives(Run &R, Barriers &Order, UnknownCalls &Unknown)
      : R(R), Order(Order), Unknown(Unknown) {}

  /// A member or a constructor of one of CUB's block collectives.
  Value callOnBlock(models::CollectiveSteps Steps, const CallSite &Call);
  /// `load_matrix_sync` or `store_matrix_sync`.
  Value callOnMatrix(models::DeviceOp Op, const CallSite &Call);

private:
  void accessBy(unsigned Thread, AccessKind Kind, const Value &Storage,
                const CallSite &Call);

  Run &R;
  Barriers &Order;
  UnknownCalls &Unknown;
};

} // namespace cudatidy::device
