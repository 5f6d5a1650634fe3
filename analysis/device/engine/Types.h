// Takes objects apart into the pieces that are held as one value each.

#pragma once

#include "analysis/ir/Node.h"

namespace cudatidy::device {

constexpr unsigned AddressSize = 8;

/// What an asynchronous access is waited for with.
enum class Queue : uint8_t {
  /// It is not asynchronous.
  None,
  // These three are committed in groups, each kind by itself.
  Copies,
  BulkCopies,
  Multiplies,
  /// The next event in the trace names its mbarrier.
  OnBarrier,
};

/// The threads among which an access is atomic.
enum class Scope : uint8_t { None, Block, Device };

/// The bytes of one access, and what matters about their type.
struct Slot {
  int64_t Size = 1;
  unsigned Alignment = 1;
  bool HasSize = true;
  bool IsPointer = false, IsFloat = false, IsCount = false, IsVolatile = false;
  Queue Async = Queue::None;
  Scope AtomicIn = Scope::None;

  explicit Slot(int64_t Bytes) : Size(Bytes) {}
  Slot(const ir::Type &Of);

  /// That of a Load, a Store, an Update or a Copy, which knows whether its
  /// object is packed.
  static Slot of(const ir::Node &Access);
};

/// A part of an object that is held as a single value.
struct Leaf {
  int64_t Offset;
  const ir::Type *Of;
};

/// Empty if there are too many to follow.
std::optional<SmallVector<Leaf>> leavesOf(const ir::Type &Of);

/// The offsets of the pointers and references in an object, other than those in
/// long arrays.
SmallVector<int64_t> pointersIn(const ir::Type &Of);

bool mayHoldPointer(const ir::Type &Of);

/// Whether \p Of is an integer that could hold a length.
inline bool isCount(const ir::Type &Of) {
  return Of.Is == ir::Type::Integer && !Of.IsEnum && Of.size() > 1;
}

} // namespace cudatidy::device
