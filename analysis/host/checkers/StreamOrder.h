// Work that is queued on streams, and the rules by which it is ordered. What is
// not known to be apart is taken to be ordered.

#pragma once

#include "analysis/host/checkers/Pending.h"

namespace cudatidy::host {

/// The use of a buffer by queued work.
struct BufferUse {
  Value Address;
  Value Bytes; ///< Null if unknown.
  bool Reads, Writes;
  bool IsAtomic = false;
};

struct Work : Pending {
  /// Its own stream first, then those whose later work must wait for it.
  SmallVector<Value, 2> Streams;
  SmallVector<BufferUse, 2> Uses;
  /// The events that complete only after it.
  SmallVector<Value, 2> Events;
  const ir::Function *Kernel = nullptr;
  /// A kernel's integer arguments, which may choose the part that it touches.
  SmallVector<Value, 4> Numbers;
  /// The event that this work records.
  Value Records = nullptr;
  /// The device that was current when it was queued.
  Value Device = nullptr;
  bool IsCallback = false;
  /// Only the last leg of a blocking copy is left of it.
  bool IsStaged = false;
  /// It reads ordinary host memory after its call has returned.
  bool Borrows = false;
  /// It only allocates or frees.
  bool IsAllocation = false;
  bool Prints = false;
};

/// Whether later work on \p Stream waits for \p Earlier.
bool follows(const Path &P, Value Stream, const Work &Earlier);
/// Whether \p Event completes only after \p Earlier.
bool precedes(const Work &Earlier, Value Event);
/// Whether \p Use is sure to include \p Address.
bool covers(Terms &T, const Path &P, const BufferUse &Use, Value Address);
/// Whether the two uses are sure to conflict, if nothing orders them.
bool collide(Terms &T, const Path &P, const Work &A, const BufferUse &InA,
             const Work &B, const BufferUse &InB);

inline void addOnce(SmallVectorImpl<Value> &List, Value Item) {
  if (!llvm::is_contained(List, Item))
    List.push_back(Item);
}

} // namespace cudatidy::host
