// What each instruction of PTX does, as far as any check cares.

#pragma once

#include "analysis/models/DeviceOps.h"

namespace cudatidy::ptx {

/// The operands are those of the PTX manual.
enum class Op : uint8_t {
  /// It is not in the table, so it may do anything with its operands.
  Unknown,
  /// Control goes where it cannot be followed.
  Unfollowed,
  /// A hint, or a wait for time to pass.
  Nothing,
  /// It computes its first operand from the others, and how does not matter.
  Pure,
  Branch,
  Trap,

  Move,
  Convert,
  ConvertAddress,
  MapAddress,
  Add,
  Subtract,
  Multiply,
  MultiplyAdd,
  Divide,
  Remainder,
  Minimum,
  Maximum,
  Negate,
  And,
  Or,
  Xor,
  Not,
  ShiftLeft,
  ShiftRight,
  ExtractBits,
  SetPredicate,
  Select,

  Load,
  Store,
  Atomic,
  /// An atomic that gives no result.
  Reduce,
  LoadMatrix,
  StoreMatrix,
  /// The lanes of a warp compute together, from registers.
  WarpMultiply,
  /// Four warps compute together, and read shared memory asynchronously.
  GroupMultiply,
  Copy,
  BulkCopy,
  TensorCopy,
  /// These three are about the groups of asynchronous operations of one kind.
  Commit,
  WaitGroup,
  WaitAll,

  BarrierSync,
  BarrierArrive,
  BarrierReduce,
  WarpBarrier,
  ClusterWait,
  MbarrierInit,
  MbarrierArrive,
  MbarrierExpect,
  MbarrierWait,
  /// The thread's earlier copies arrive on an mbarrier when they are done.
  CopiesArrive,
  Fence,
  ProxyFence,
  /// Waits for the kernel that was launched before.
  GridWait,
  Elect,
  Shuffle,
  Vote,
};

/// Unknown if \p Name is not in the table, or takes more than \p Operands.
Op lookUp(StringRef Name, size_t Operands);

/// Whether threads in different places of the code may meet through \p Does.
bool isSignal(Op Does);

/// Recognises the special registers `tid.x` and its kin.
std::optional<models::Coordinate> coordinateIn(StringRef Register);

struct ScalarType {
  enum Kind : uint8_t {
    Signed,
    Unsigned, ///< Also a type of plain bits.
    Predicate,
    /// A floating-point number, or several numbers in one register.
    Other,
  } Is;
  unsigned Bits;

  bool isInteger() const { return Is == Signed || Is == Unsigned; }
};

/// Empty unless \p Modifier is one such as "u32" or "bf16x2".
std::optional<ScalarType> typeNamed(StringRef Modifier);

} // namespace cudatidy::ptx
