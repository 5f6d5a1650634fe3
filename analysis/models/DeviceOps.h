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
  /// It does what a few instructions of PTX do. See ptx/Scripts.h.
  Script,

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
  /// A reduction of CUB's over the lanes of a warp, or of a part of one.
  WarpCollective,
  /// (fragment, address) and (address, fragment), by a warp as a whole.
  MatrixLoad,
  MatrixStore,

  // (address, ...)
  Atomic,
  /// An atomic with which a lock can be taken.
  AtomicSwap,
  /// (object, ...), for the members of libcu++'s atomic classes.
  AtomicMember,
  AtomicMemberLoad,
  AtomicMemberSwap,
  /// Makes an object that holds the address of its argument.
  MakeReference,
  Fence,
  Load,
  Store,
  Copy,
  Fill,
  Allocate,

  /// (group, to, from, bytes), which is committed at once.
  GroupCopy,
  /// (group?, to, from, bytes, pipeline or barrier)
  PipelineCopy,
  BarrierCopy,
  /// (group), which waits for its copies and then for its threads.
  GroupWait,
  /// (group, shared state, ...), and the members of what that gives.
  MakePipeline,
  PipelineAcquire,
  PipelineCommit,
  PipelineWait,
  PipelineRelease,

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
  /// Of a collective: only each so many threads' first gets a result, or all do
  /// if it is 0. Of an atomic class: the bytes of its value. Else the first
  /// number among the template's arguments.
  int64_t Number = 0;
  /// For ptx::scriptAt.
  unsigned Script = 0;
  /// It is atomic only among the threads of one block.
  bool IsBlockScoped = false;
};

/// One of ThreadIndex, BlockIndex, BlockSize and GridSize, along an axis.
struct Coordinate {
  DeviceOp Of;
  unsigned Axis;
};

/// The statement that makes a block wait.
constexpr llvm::StringLiteral BlockBarrierCall = "__syncthreads()";
constexpr llvm::StringLiteral WarpBarrierCall = "__syncwarp()";

} // namespace cudatidy::models
