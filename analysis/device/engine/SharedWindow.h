// Gives shared memory addresses that are plain numbers, so that code can do
// any arithmetic on them and come back to a pointer:
//
//   uint32_t row = __cvta_generic_to_shared(tile) + (offset ^ swizzle);
//   asm("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" ...

#pragma once

#include "analysis/device/engine/Memory.h"
#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

class SharedWindow {
public:
  SharedWindow(Run &R, Memory &Contents) : R(R), Contents(Contents) {}

  // Both are vague for a pointer to other memory.
  Value addressOf(const Value &Pointer);
  Value genericAddressOf(const Value &Pointer);

  /// A vague pointer into shared memory, if it is not known where it leads.
  Value pointerAt(const Value &Address);
  /// A vague pointer, unless \p Address is one that genericAddressOf gave.
  Value pointerAtGeneric(const Value &Address);

  /// \p Pointer, in the block that has \p Rank in the cluster.
  Value inBlock(const Value &Pointer, const Value &Rank);

private:
  struct Placed {
    RegionId Region;
    int64_t Start, End;
  };

  const Placed *place(RegionId Region);
  const Placed *find(int64_t Address) const;
  RegionId mirrorOf(RegionId Region);
  Value lose();

  Run &R;
  Memory &Contents;
  std::vector<Placed> Statics;
  std::optional<Placed> Dynamic;
  llvm::DenseMap<RegionId, RegionId> Mirrors;
  /// Stands for any part of shared memory.
  RegionId Anywhere = 0;
};

} // namespace cudatidy::device
