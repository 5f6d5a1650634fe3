// What the functions that device code is given do.

#pragma once

#include "analysis/LLVM.h"

namespace cudatidy::models {

enum class DeviceOp : uint8_t {
  /// The result depends on the arguments alone.
  Pure,
  /// May change what its arguments point to, and may return anything.
  Opaque,
  /// The same, and it may order the accesses of any threads.
  Unmodelled,
  /// The same, for the threads of a warp.
  UnmodelledInWarp,
  /// Each thread gets a result of its own.
  Varying,
  Print,
  Release,
  Trap,

  // (), or (predicate) with one result for the block.
  BlockBarrier,
  // (mask, ...), or without the mask as a member of a group.
  WarpBarrier,
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  All,
  Any,
  Reduce,
  Match,
  ActiveMask,
  /// A member of a class that holds shared storage for the whole block. See
  /// CollectiveSteps.
  BlockCollective,
  /// (fragment, address) and (address, fragment), by a warp as a whole.
  MatrixLoad,
  MatrixStore,

  // (address, ...)
  Atomic,
  /// An atomic with which a lock can be taken.
  AtomicSwap,
  Fence,
  Load,
  Store,
  Copy,
  /// (to, from, size, ...), which only the calling thread can wait for.
  OwnAsyncCopy,
  Fill,
  Allocate,

  Absolute,
  Multiply,
  CountOnes,
  FirstSet,
  LeadingZeros,
  /// Makes a struct with one argument for each member.
  MakeVector,

  // The first argument, or the object, is a group of threads.
  GroupBarrier,
  GroupRank,
  GroupSize,
  GroupIndexInParent,
  GroupCountInParent,
  Partition,
  /// The thread's index in the group, and the threads along each axis of it.
  GroupThreadIndex,
  GroupThreadShape,
  /// The block's index, rank, count and shape in the group. A block counts
  /// itself within the grid.
  GroupBlockIndex,
  GroupBlockRank,
  GroupBlockCount,
  GroupBlockShape,
  /// The threads along each axis of a block, but the blocks of a grid.
  GroupShape,

  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  Lane,
};

inline bool isShuffle(DeviceOp Op) {
  return Op == DeviceOp::ShuffleIndex || Op == DeviceOp::ShuffleUp ||
         Op == DeviceOp::ShuffleDown || Op == DeviceOp::ShuffleXor;
}

/// Whether the lanes that a mask or a tile names must all come to it.
inline bool isWarpOperation(DeviceOp Op) {
  return isShuffle(Op) ||
         llvm::is_contained({DeviceOp::WarpBarrier, DeviceOp::Ballot,
                             DeviceOp::All, DeviceOp::Any, DeviceOp::Reduce,
                             DeviceOp::Match},
                            Op);
}

/// Whether it asks a group for a `dim3`.
inline bool isGroupVector(DeviceOp Op) {
  return llvm::is_contained({DeviceOp::GroupThreadIndex,
                             DeviceOp::GroupThreadShape,
                             DeviceOp::GroupBlockIndex,
                             DeviceOp::GroupBlockShape, DeviceOp::GroupShape},
                            Op);
}

/// Whether it asks a group for one number.
inline bool isGroupNumber(DeviceOp Op) {
  return llvm::is_contained(
      {DeviceOp::GroupRank, DeviceOp::GroupSize, DeviceOp::GroupIndexInParent,
       DeviceOp::GroupCountInParent, DeviceOp::GroupBlockRank,
       DeviceOp::GroupBlockCount},
      Op);
}

struct ThreadGroup {
  enum Extent : uint8_t {
    Tile,
    Block,
    Cluster,
    Grid,
    Generic, ///< Whatever it was made from.
    Active,  ///< Some lanes of a warp.
  } Kind;
  unsigned TileSize = 0;
  /// What a tile was cut from: a Block, a Tile of ParentSize threads, or
  /// Generic if its type does not say.
  Extent Parent = Generic;
  unsigned ParentSize = 0;
};

/// What a block collective does, in this order.
struct CollectiveSteps {
  bool WritesStorage = false;
  bool Waits = false;
  bool ReadsStorage = false;
};

struct DeviceBuiltin {
  DeviceOp Op = DeviceOp::Unmodelled;
  /// It is about a group of threads: its object, its first argument or
  /// StaticGroup.
  bool TakesGroup = false;
  /// The group whose static member it is.
  std::optional<ThreadGroup> StaticGroup;
  CollectiveSteps Steps;
};

/// Describes inline PTX. It is Lane, Trap, Opaque or Unmodelled.
DeviceOp assemblyOp(llvm::StringRef Text);

/// The statement that makes a block wait.
constexpr llvm::StringLiteral BlockBarrierCall = "__syncthreads()";
constexpr llvm::StringLiteral WarpBarrierCall = "__syncwarp()";

} // namespace cudatidy::models
