// The record of a run: who touched which memory, and what ordered them. The
// interpreter writes it and judges nothing. The checkers read nothing else.

#pragma once

#include "analysis/device/engine/DeferredFaults.h"
#include "analysis/device/engine/Logic.h"
#include "analysis/device/engine/Types.h"

namespace cudatidy::device {

enum class Space : uint8_t {
  Local,
  Shared,
  /// The shared memory of the cluster's blocks. An offset is that within one
  /// block, plus its rank times BytesPerRank.
  Cluster,
  Global,
  Heap, ///< From an allocation in device code.
};

constexpr int64_t BytesPerRank = 1 << 24;

/// An object, or whatever one pointer points into.
struct Region {
  Space In = Space::Global;
  const ir::Entity *Name = nullptr;
  /// Where Name points, if it is a pointer.
  int64_t NameOffset = 0;
  /// The call that allocated it.
  const ir::Node *Origin = nullptr;
  std::optional<int64_t> Bytes;
  bool IsSizeTrial = false;
  /// Divides the address of its start. Zero if the start is not known.
  unsigned Alignment = 0;
  /// The pointer to it was read from bytes of a local object that were not
  /// followed, so it may be another region in disguise.
  bool MayAliasAny = false;
  /// In a probe: the index of the parameter that points to it, and the offset
  /// of the pointer in that parameter.
  std::optional<std::pair<unsigned, int64_t>> Parameter;
  /// In a cluster: the same object in the block's own shared memory.
  RegionId Mirrors = 0;

  bool excludes(Term Offset, int64_t Size) const {
    // Addresses in shared memory have 32 bits.
    const int64_t At =
        In == Space::Shared ? int32_t(Offset.Number) : Offset.Number;
    return Bytes && Offset.isKnown() && (At < 0 || At > *Bytes - Size);
  }

  /// Spells the part at \p Offset, such as `tile[2][0]`, or gives "".
  std::string nameOf(Term Offset) const;
};

enum class AccessKind : uint8_t { Read, Write, Atomic };

/// One execution of a load or store by all the threads that reach it.
struct Access {
  Position Where;
  AccessKind Kind;
  bool IsVolatile;
  /// A lock may be held, so it cannot be shown to race.
  bool IsLocked;
  /// It is in a round of a loop that only some unknown bound allows.
  bool IsInDoubtfulRound;
  Value Address;
  int64_t Size;
  unsigned Alignment;
  Value Stored;
  Guards Running;
  unsigned Block; ///< An index into Trace::Blocks.
  unsigned Syncs; ///< How many synchronizations came before it.
  Queue Async = Queue::None;
  Scope AtomicIn = Scope::None;
  /// It is in a loop that may do no more than wait.
  bool IsInSpin = false;
  /// It is an atomic that stores its operand, whatever was there.
  bool IsSwap = false;

  bool overwrites() const { return Kind == AccessKind::Write || IsSwap; }
  bool mayBeFlag() const { return IsVolatile || AtomicIn != Scope::None; }
  /// Whether it may be a look at a flag.
  bool isLook() const {
    return mayBeFlag() && Kind != AccessKind::Write &&
           (Kind == AccessKind::Read || Where.At->usage() == ir::Usage::Used);
  }
};

/// Threads that went another way than the running ones, for now.
struct Parting {
  /// The branch, loop or jump.
  Position Where;
  Guards Gone;
  bool IsExit;
  /// Nothing is left for them to do, so for a warp they have exited too.
  bool IsIdle;
  /// Partings with one number end at one place.
  unsigned Until;
};

/// Threads return from the kernel.
struct Exit {
  Position Where;
  Guards Running;
  /// Where in the trace it comes.
  unsigned Block, Accesses;
};

/// The operands of an event.
struct Signal {
  /// The number of a named barrier, or the address of an mbarrier.
  Value Object;
  /// Each kind of Sync says what it counts.
  Value Count;
  /// What is committed or waited for. An Arrive with one is made when the
  /// thread's earlier copies are done.
  Queue Of = Queue::None;
  /// The barrier expects no more of the threads that arrive.
  bool Drops = false;
  /// If not 0, Object stands for so many barriers, which a thread uses in turn.
  unsigned Ring = 0;
  /// The phase whose end a Wait waits for.
  enum Phase : uint8_t {
    Parity,
    OwnArrival,
    ThisTurn,
    PreviousTurn
  } Awaits = Parity;
  /// The Wait may end without that, so it cannot be shown to hang.
  bool MayGiveUp = false;
};

/// An event that has to do with the order of accesses. The first three kinds
/// order those before them and after them, within each group of Width
/// consecutive threads.
struct Sync {
  static constexpr unsigned WholeBlock = 1 << 20;
  enum Kind : uint8_t {
    BlockBarrier,
    /// A barrier, a shuffle or a vote of a warp or a tile.
    WarpOperation,
    /// Stands for code that is not followed, and may hold one of the others.
    Presumed,

    Fence,
    ProxyFence,
    GridWait,
    Commit,
    /// Counts the groups that may stay in flight.
    Drain,

    /// These two count the threads of the barrier, with 0 for all.
    NamedArrive,
    NamedSync,
    /// These two count arrivals, and the next two count bytes.
    Init,
    Arrive,
    Expect,
    Landing,
    /// Counts the parity.
    Wait,
  };

  Kind Is;
  Position Where;
  unsigned Block;
  Guards Running;
  unsigned Width;
  /// The threads that are elsewhere, and what was assumed of the unknowns then.
  std::vector<Parting> Parted;
  Guard Assumed = Always;

  Signal Says;
  /// A BlockBarrier holds the other blocks of the cluster too.
  bool HoldsCluster = false;
  /// What Presumed code may hold: waits for copies, and signals.
  bool HidesWaits = false, HidesSignals = false;

  // The rest describes a WarpOperation.
  models::DeviceOp Op = models::DeviceOp::WarpBarrier;
  /// Empty for a member of a tile, which makes its own mask.
  std::optional<Value> Mask;
  /// The width that a shuffle is given, if it is known.
  std::optional<int64_t> ShuffleWidth;
  /// It is a shuffle whose sources are known, and some of them may be absent.
  bool MayLackSources = false;

  bool holdsBlock() const { return Width >= WholeBlock; }
  bool isOnMbarrier() const {
    return llvm::is_contained({Init, Arrive, Expect, Landing, Wait}, Is);
  }
  /// Whether threads in different places of the code may meet through it.
  bool isSignal() const {
    return Is == NamedArrive || Is == NamedSync || isOnMbarrier();
  }
  /// All lanes, if the mask is not known.
  uint32_t maskOf(unsigned Thread) const {
    return !Mask || Mask->IsVague || !Mask->Terms[Thread].isKnown()
               ? UINT32_MAX
               : uint32_t(Mask->Terms[Thread].Number);
  }
  /// Whether the mask of \p Thread has the lane of \p Other.
  bool names(unsigned Thread, unsigned Other) const {
    return maskOf(Thread) >> Other % WarpSize & 1;
  }
};

inline bool isValidShuffleWidth(int64_t Width) {
  return llvm::has_single_bit(uint64_t(Width)) && uint64_t(Width) <= WarpSize;
}

/// A tainted value leaves the block, or serves as an address.
struct TaintUse {
  const ir::Node *At;
  Taints Marks;
  bool IsAddress;
  Guards Running;
  /// The threads that have left the kernel.
  std::vector<Parting> Exited;
  /// Where in the trace it comes.
  unsigned Block, Accesses, Syncs;
};

/// Something other than an Access that is done with a pointer.
struct PointerEvent {
  enum Kind : uint8_t {
    /// An allocation gives it to the program.
    Allocated,
    NullTest,
    /// Code that is not followed gets it, and may or may not write through it.
    Escape,
    ConstEscape,
    /// An access whose address is vague or tainted.
    UnplacedAccess,
    /// A write that the user did not spell, as of a constructor's members.
    ImplicitWrite,
  } Is;
  /// Zero if it is not known where the pointer leads.
  RegionId Region;
  const ir::Node *At;
  Guards Running;
  /// How many accesses came before it.
  unsigned Accesses;
  /// Of an UnplacedAccess.
  AccessKind Does = AccessKind::Read;
};

/// The first byte of a buffer that no block of the whole grid wrote.
struct UnwrittenPart {
  RegionId Region;
  int64_t Offset;
  /// The host's copy that reads the buffer afterwards.
  const ir::Node *ReadBack;
};

/// In a run for extremes: an index is added to a pointer into a buffer.
struct Reach {
  const ir::Node *At;
  Value Address, Index;
  int64_t Stride;
  Guards Running;
  unsigned Block;
};

enum class Ending : uint8_t {
  Finished,
  /// An assertion fails, so the kernel is not meant to run like this.
  Trapped,
  /// The steps ran out, or the code went where it cannot be followed.
  CutOff,
};

struct Trace {
  Triple Shape{1, 1, 1};
  /// Only the first thread of the block and the last are run, as 0 and 1.
  bool HasOnlyEnds = false;
  /// The blocks that were run, in order.
  std::vector<std::optional<Triple>> Blocks;
  /// The shape of a cluster, if it is known.
  std::optional<Triple> Cluster;
  std::vector<Region> Regions{Region{}};
  std::vector<Position> Calls{Position{}};

  std::vector<Access> Accesses;
  std::vector<Sync> Syncs;
  std::vector<Exit> Exits;
  DeferredFaults Deferred;
  std::vector<TaintUse> TaintUses;
  std::vector<PointerEvent> PointerEvents;
  std::vector<UnwrittenPart> Unwritten;
  /// What is accessed in a loop that was left while some threads had rounds to
  /// go, and that not all threads need leave together.
  llvm::DenseSet<RegionId> CutShort;
  /// The threads at each call of `printf`.
  std::vector<Guards> Prints;
  /// The statements that the whole block began together, each with the number
  /// of accesses before it. A barrier could stand there.
  std::vector<std::pair<Position, unsigned>> Meetings;

  // These three describe a run for extremes.
  std::vector<Reach> Reaches;
  /// Where a number that did not fit 32 bits is converted to 64.
  std::vector<std::pair<const ir::Node *, Taints>> Widenings;
  /// The first product in 64 bits that needs them, or null.
  const ir::Node *WideProduct = nullptr;

  Ending End = Ending::Finished;
  /// Some of the code that was run may be missing.
  bool LacksCode = false;
  /// Blocks may order their accesses by some means, such as a grid's barrier.
  bool BlocksCooperate = false;
  /// Other blocks, or instructions that are not known, may signal to this one.
  bool HasUnseenSignals = false;
  /// Some thread reads what nobody wrote, whether or not it uses the value.
  bool ReadsUnwritten = false;
  /// In a guessed block, the last thread's index runs into an array's next row.
  bool OverrunsRow = false;

  unsigned threads() const { return HasOnlyEnds ? 2 : threadsIn(Shape); }
  /// Its number among all the threads of the block.
  unsigned rankOf(unsigned Thread) const {
    return HasOnlyEnds ? Thread * (threadsIn(Shape) - 1) : Thread;
  }
  Triple indexOf(unsigned Thread) const;
  bool isAloneInCluster() const { return Cluster && threadsIn(*Cluster) == 1; }
  bool isInFirstCluster(unsigned Block) const;
  std::optional<unsigned> rankInCluster(unsigned Block) const;
  Witness witness(Position Where, unsigned Thread, unsigned Block) const;
  Witness witness(const Access &Made, unsigned Thread) const;
};

/// Whether \p Thread is surely among \p Running. With \p AllowLengthGuard, it
/// is enough that no more than a length keeps it away, as in `if (i < n)`.
bool isPresent(const Logic &Facts, const Guards &Running, unsigned Thread,
               bool AllowLengthGuard = false);

} // namespace cudatidy::device
