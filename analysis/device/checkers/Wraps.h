// Reads a run for extremes: which indexes would not fit their 32 bits, and what
// shows that the kernel is meant for such sizes.

#pragma once

#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

struct Wraps {
  /// One for each place at which an index first leaves its type. The first is
  /// one that is widened afterwards, if any is.
  std::vector<Fault> Faults;
  /// The calls that allocated the buffers which they index.
  SmallVector<const ir::Node *> Buffers;
  /// Every address is within a buffer that a GPU can hold.
  bool IsPlausible = true;
  /// That first one is far larger than any index, so it wraps on the way to an
  /// element of a buffer of ordinary size:
  ///   begin = blockIdx.x * total / gridDim.x;
  bool DoesResultFit = false;
  /// Where that first one is converted to 64 bits, or null.
  const ir::Node *Widened = nullptr;
  /// A product as large that is computed in 64 bits, or null.
  const ir::Node *WideProduct = nullptr;
};

Wraps findWraps(const RunRecord &Record);

} // namespace cudatidy::device
