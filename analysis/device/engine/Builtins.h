// Carries out the functions that the table of device builtins describes.

#pragma once

#include "analysis/device/engine/Atomics.h"
#include "analysis/device/sync/Collectives.h"
#include "analysis/device/sync/Pipelines.h"

namespace cudatidy::device {

class Builtins {
public:
  Builtins(Run &R, Coordinates &Where, Branches &Paths, Barriers &Order,
           AsyncCopies &Async, Atomics &Atomic, UnknownCalls &Unknown)
      : R(R), Where(Where), Order(Order), Atomic(Atomic), Unknown(Unknown),
        Warp(R, Order, Unknown), Group(Where, Order, Warp, Unknown),
        Pipeline(R, Group, Async, Paths, Order), Collective(R, Order, Unknown) {
  }

  /// The callee is a library's or the compiler's.
  Value call(const CallSite &Call);

  /// Each thread's lane in its warp.
  Value lane() const;
  void trap();
  Warps &warps() { return Warp; }

private:
  std::optional<Value> callOnNumbers(models::DeviceOp Op, const CallSite &Call);
  std::optional<Value> callOnMemory(models::DeviceOp Op, const CallSite &Call);

  void copyBytes(const CallSite &Call, bool IsFill);

  Run &R;
  Coordinates &Where;
  Barriers &Order;
  Atomics &Atomic;
  UnknownCalls &Unknown;
  Warps Warp;
  Groups Group;
  Pipelines Pipeline;
  Collectives Collective;
};

} // namespace cudatidy::device
