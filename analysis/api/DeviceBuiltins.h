// What the functions and variables that device code is given do.

#pragma once

#include "clang/AST/ExprCXX.h"

namespace cudatidy::api {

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
  /// A member of a class that holds shared storage for the whole block.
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

  Minimum,
  Maximum,
  Absolute,
  Multiply,
  CountOnes,
  FirstSet,
  LeadingZeros,
  /// Gives its first argument.
  Identity,
  Swap,
  /// Makes a struct with one argument for each member.
  MakeVector,

  // The first argument, or the object, is a group of threads.
  GroupBarrier,
  GroupRank,
  GroupSize,
  GroupIndexInParent,
  GroupCountInParent,
  Partition,
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  Lane,
};

struct DeviceBuiltin {
  DeviceOp Op = DeviceOp::Unmodelled;
  /// Its first argument, or its object, is a group of threads.
  bool TakesGroup = false;
};

/// Describes a function of the compiler, the toolkit or the standard library.
DeviceBuiltin deviceBuiltin(const clang::FunctionDecl *Function);

/// Describes inline PTX. It is Lane, Trap, Opaque or Unmodelled.
DeviceOp assemblyOp(llvm::StringRef Text);

/// The statement that makes a block wait.
constexpr llvm::StringLiteral BlockBarrierCall = "__syncthreads()";
constexpr llvm::StringLiteral WarpBarrierCall = "__syncwarp()";

/// How many calls of a barrier are spelled in \p Text.
size_t countBarriersIn(llvm::StringRef Text);

/// One of ThreadIndex, BlockIndex, BlockSize and GridSize, along an axis.
struct Coordinate {
  DeviceOp Of;
  unsigned Axis;
};

/// Recognises `threadIdx` and its kin.
std::optional<DeviceOp> coordinatesNamedBy(const clang::Expr *E);

/// Recognises `threadIdx.x` and its kin.
std::optional<Coordinate> coordinateNamedBy(const clang::Expr *E);

struct ThreadGroup {
  enum Extent : uint8_t {
    Tile,
    Block,
    Grid,    ///< Or a cluster: several blocks.
    Generic, ///< Whatever it was made from.
    Active,  ///< Some lanes of a warp.
  } Kind;
  bool IsCluster = false;
  unsigned TileSize = 0;
};

/// Recognises the classes of cooperative groups.
std::optional<ThreadGroup> threadGroupOf(clang::QualType Type);

/// Whether \p Record is a library's class whose members say nothing.
bool isHandleClass(const clang::RecordDecl *Record);

/// Whether an object of \p Record runs block collectives. Some ways to load and
/// store have the form of one but need no other thread.
bool isBlockCollective(const clang::CXXRecordDecl *Record);

} // namespace cudatidy::api
