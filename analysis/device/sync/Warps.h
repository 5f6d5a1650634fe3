// Shuffles, votes and the barriers of a warp.

#pragma once

#include "analysis/device/engine/UnknownCalls.h"

namespace cudatidy::device {

class Warps {
public:
  Warps(Run &R, Barriers &Order, UnknownCalls &Unknown)
      : R(R), Order(Order), Unknown(Unknown) {}

  /// An intrinsic, whose first argument is the mask.
  Value callWithMask(models::DeviceOp Op, const CallSite &Call);
  /// A member of a tile of \p Size threads. The tile is not among the
  /// arguments.
  Value callOnTile(models::DeviceOp Op, const CallSite &Call, unsigned Size);

private:
  Value call(models::DeviceOp Op, const CallSite &Call, unsigned Width,
             std::optional<Value> Mask);
  Value shuffle(Sync &Made, const CallSite &Call);
  Value vote(const Sync &Made, const Value &Input);
  Term tally(const Sync &Made, const Value &Input, unsigned Caller) const;

  Run &R;
  Barriers &Order;
  UnknownCalls &Unknown;
};

} // namespace cudatidy::device
