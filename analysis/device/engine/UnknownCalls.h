// Makes cautious guesses at functions and PTX that have no exact model.

#pragma once

#include "analysis/device/engine/CallSite.h"
#include "analysis/device/sync/Barriers.h"

namespace cudatidy::device {

class UnknownCalls {
public:
  UnknownCalls(Run &R, Barriers &Order) : R(R), Order(Order) {}

  /// \p Op is Pure, Opaque, Unmodelled or UnmodelledInWarp.
  Value call(models::DeviceOp Op, const CallSite &Call);

  /// A call of the user's code that cannot be entered, for \p Reason.
  Value skip(const CallSite &Call, llvm::StringLiteral Reason);

  /// Presumes whatever synchronization \p Op may hold.
  void synchronize(models::DeviceOp Op, const ir::Node &At);

private:
  Value apply(const CallSite &Call, bool IsPure);

  Run &R;
  Barriers &Order;
};

} // namespace cudatidy::device
