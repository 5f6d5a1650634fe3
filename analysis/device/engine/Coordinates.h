// The indexes and sizes of threads, blocks and the grid.

#pragma once

#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

class Coordinates {
public:
  explicit Coordinates(Run &R);

  /// \p Of is one of ThreadIndex, BlockIndex, BlockSize and GridSize.
  Value along(models::DeviceOp Of, unsigned Axis);

  /// Each thread's number in its block, and how many there are.
  Value threadRank() const;
  Value threadCount();
  /// The block's number in the grid, and how many there are.
  Value blockRank();
  Value blockCount();

private:
  Value ownUnknown(uint64_t Name) const;
  Value productOf(models::DeviceOp Size);

  Run &R;
  std::array<Value, 3> ThreadIndex;
};

} // namespace cudatidy::device
