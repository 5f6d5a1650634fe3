// Cooperative groups.

#pragma once

#include "analysis/device/engine/Coordinates.h"
#include "analysis/device/sync/Warps.h"

namespace cudatidy::device {

class Groups {
public:
  Groups(Coordinates &Where, Barriers &Order, Warps &Warp,
         UnknownCalls &Unknown)
      : Where(Where), Order(Order), Warp(Warp), Unknown(Unknown) {}

  /// Empty unless \p Call makes a group or is about one.
  std::optional<Value> call(const models::DeviceBuiltin &Does,
                            const CallSite &Call);

  /// A thread's place in a group.
  struct Member {
    Value Rank;
    int64_t Threads;
  };
  // These two are about the first argument of a call.
  /// Empty unless that is a block or a tile.
  std::optional<Member> memberOf(const CallSite &Call);
  void synchronize(const CallSite &Call);

private:
  using ThreadGroup = models::ThreadGroup;

  Value make(models::DeviceOp Op, const CallSite &Call);
  Value callOn(ThreadGroup Group, models::DeviceOp Op, const CallSite &Call);
  std::optional<Value> number(ThreadGroup Group, models::DeviceOp Op);
  Value along(ThreadGroup Group, models::DeviceOp Op, unsigned Axis);

  Coordinates &Where;
  Barriers &Order;
  Warps &Warp;
  UnknownCalls &Unknown;
};

} // namespace cudatidy::device
