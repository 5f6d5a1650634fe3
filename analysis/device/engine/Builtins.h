// Carries out the functions that the table of device builtins describes.

#pragma once

#include "analysis/device/sync/Collectives.h"
#include "analysis/device/sync/Groups.h"

namespace cudatidy::device {

class Builtins {
public:
  Builtins(Run &R, Coordinates &Where, Barriers &Order, UnknownCalls &Unknown)
      : R(R), Where(Where), Order(Order), Unknown(Unknown),
        Warp(R, Order, Unknown), Group(Where, Order, Warp, Unknown),
        Collective(R, Order, Unknown) {}

  /// The callee is a library's or the compiler's.
  Value call(const CallSite &Call);

  /// Each thread's lane in its warp.
  Value lane() const;
  void trap();

private:
  std::optional<Value> callOnNumbers(models::DeviceOp Op, const CallSite &Call);
  std::optional<Value> callOnMemory(models::DeviceOp Op, const CallSite &Call);
  Value callAtomic(models::DeviceOp Op, const CallSite &Call);
  void copyBytes(const CallSite &Call, bool IsFill);

  Run &R;
  Coordinates &Where;
  Barriers &Order;
  UnknownCalls &Unknown;
  Warps Warp;
  Groups Group;
  Collectives Collective;
};

} // namespace cudatidy::device
