// `memcpy_async` in all its forms, and the `cuda::pipeline` of a block.

#pragma once

#include "analysis/device/sync/AsyncCopies.h"
#include "analysis/device/sync/Groups.h"

namespace cudatidy::device {

class Pipelines {
public:
  Pipelines(Run &R, Groups &Group, AsyncCopies &Async, Branches &Paths,
            Barriers &Order)
      : R(R), Group(Group), Async(Async), Paths(Paths), Order(Order) {}

  /// Empty unless \p Call is one of these.
  std::optional<Value> call(const models::DeviceBuiltin &Does,
                            const CallSite &Call);

private:
  void copy(models::DeviceOp Op, const CallSite &Call);
  Value make(int64_t Stages, const CallSite &Call);
  void useStage(models::DeviceOp Op, const CallSite &Call);

  Run &R;
  Groups &Group;
  AsyncCopies &Async;
  Branches &Paths;
  Barriers &Order;
};

} // namespace cudatidy::device
