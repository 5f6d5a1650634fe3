// Reads a run of the last block: how far it goes into each buffer.

#pragma once

#include "analysis/device/engine/Run.h"
#include "llvm/ADT/MapVector.h"

namespace cudatidy::device {

/// Offsets here are those of Term::digest. An unknown stride is then a large
/// number, and rows still lie in their order.
class Footprint {
public:
  /// Tells a buffer from the others, and is the same in each run of a kernel.
  using Buffer = const void *;

  explicit Footprint(RunRecord Record);

  /// The end of the last byte that may be touched, for each buffer whose size
  /// is not known.
  const llvm::MapVector<Buffer, int64_t> &ends() const { return Ends; }
  /// Whether all its offsets into \p Into are plain numbers.
  bool isExact(Buffer Into) const { return !Inexact.contains(Into); }
  /// How often a thread makes the access at \p At.
  unsigned countOf(const ir::Node *At) const { return Counts.lookup(At); }

  struct Touch {
    const Access *Made;
    unsigned Thread;
  };
  /// The first access that surely goes into \p Into at \p End or beyond.
  /// \p Other is that of another block.
  std::optional<Touch> firstPast(Buffer Into, int64_t End,
                                 const Footprint &Other) const;
  /// A write to a buffer by the block's last thread, or null.
  const Access *lastThreadsWrite() const;
  /// The end of the last byte that the access at \p At touches.
  std::optional<int64_t> endOf(const ir::Node *At) const;

  /// Whether the threads have done all that they do in \p Whole by the time of
  /// \p Seen, so that nothing has yet set the surplus ones apart.
  bool isAlikeUpTo(Touch Seen, const Footprint &Whole) const;

  const Trace &log() const { return Record.Log; }

private:
  Buffer bufferOf(const Access &Made) const;
  bool isSure(const Access &Made, unsigned Thread,
              const Footprint &Other) const;

  RunRecord Record;
  llvm::DenseMap<RegionId, Buffer> Buffers;
  llvm::MapVector<Buffer, int64_t> Ends;
  llvm::DenseMap<const ir::Node *, int64_t> EndsByAccess;
  llvm::DenseSet<Buffer> Inexact;
  llvm::DenseMap<const ir::Node *, unsigned> Counts;
};

} // namespace cudatidy::device
