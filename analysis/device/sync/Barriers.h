// Enters synchronization in the trace.

#pragma once

#include "analysis/device/engine/Memory.h"
#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

class Barriers {
public:
  Barriers(Run &R, Memory &Contents) : R(R), Contents(Contents) {}

  /// A synchronization by the running threads, for record() to take.
  Sync describe(Sync::Kind Is, const ir::Node &At, unsigned Width) const;
  void record(Sync Made);

  void blockBarrier(const ir::Node &At);
  /// Also one of a cluster.
  void gridBarrier(const ir::Node &At);

  /// Code that is not followed may order each \p Width consecutive threads.
  void presume(const ir::Node &At, unsigned Width);
  /// It may order any threads of any blocks, and write any memory.
  void presumeEverything(const ir::Node &At);

private:
  Run &R;
  Memory &Contents;
};

} // namespace cudatidy::device
