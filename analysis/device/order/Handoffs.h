// Finds the accesses that a fence and a flag put in order:
//
//   part[warp] = sum;
//   __threadfence_block();
//   if (atomicAdd(&done, 1) == warps - 1) total = part[0] + part[1] + ...;

#pragma once

#include "analysis/device/engine/Trace.h"
#include <map>

namespace cudatidy::device {

class Handoffs {
public:
  explicit Handoffs(const Trace &Log);

  /// Whether some flag is raised behind a fence.
  bool publishes() const;
  /// Whether \p Before is published by a flag that \p After waits for. The two
  /// are accesses of one block, in any order, and \p Thread makes the second.
  bool orders(const Access &Before, const Access &After, unsigned Thread) const;

private:
  /// Of the flags in one region, as one block uses them.
  struct Flag {
    /// The last fence that comes before a write of one.
    std::optional<unsigned> Fence;
    /// The first look at one, and the first in a loop that waits.
    const Access *Look = nullptr, *Poll = nullptr;
  };
  std::map<std::pair<unsigned, RegionId>, Flag> Flags;
};

} // namespace cudatidy::device
