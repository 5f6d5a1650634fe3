// Finds the threads whose bytes meet in two accesses to one region, by their
// ranges. That suits an access which is too wide to be taken cell by cell.

#pragma once

#include "analysis/device/checkers/Inspection.h"

namespace cudatidy::device {

class Overlaps {
public:
  explicit Overlaps(Inspection &Run) : Run(Run) {}

  /// Calls \p Visit with a thread of each, about one pair for each warp of
  /// \p Other, until it returns true. Gives whether it did.
  bool any(unsigned Wide, unsigned Other,
           llvm::function_ref<bool(ThreadAccess, ThreadAccess)> Visit);

private:
  /// The known parts of the first and the last byte of all threads.
  std::pair<int64_t, int64_t> boundsOf(unsigned Index);

  Inspection &Run;
  llvm::DenseMap<unsigned, std::pair<int64_t, int64_t>> Bounds;
};

} // namespace cudatidy::device
