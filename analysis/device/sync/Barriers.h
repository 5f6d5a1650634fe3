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
  void clusterBarrier(const ir::Node &At);
  void gridBarrier(const ir::Node &At);
  /// A \p Count of 0 stands for all the threads of the block.
  void namedBarrier(const ir::Node &At, const Value &Id, const Value &Count,
                    bool Waits);
  /// An operation on an mbarrier.
  void signal(Sync::Kind Is, const ir::Node &At, Signal Says);
  void fence(const ir::Node &At);
  /// An event that by itself orders no two threads.
  void note(Sync::Kind Is, const ir::Node &At, Signal Says = {});

  /// Code that is not followed may order each \p Width consecutive threads.
  void presume(const ir::Node &At, unsigned Width);
  /// The same for the rounds of \p Loop that are not run.
  void presumeRounds(const ir::Node &Loop, const LoopSummary &Summary);
  /// It may order any threads of any blocks, and write any memory.
  void presumeEverything(const ir::Node &At);

private:
  Run &R;
  Memory &Contents;
};

} // namespace cudatidy::device
