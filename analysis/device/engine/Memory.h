// What shared and global memory hold, and which bytes have been written.

#pragma once

#include "analysis/device/engine/Trace.h"

namespace cudatidy::device {

/// Memory is not copied at a branch: a value is kept with the condition under
/// which it was stored. What is not kept reads as unknown data.
class Memory {
public:
  Memory(Trace &Log, Logic &Facts) : Log(Log), Facts(Facts) {}

  /// \p FirstUnwritten is where its uninitialized part begins, if it has one.
  RegionId add(Region New, std::optional<int64_t> FirstUnwritten = {});

  /// Starts a block: it has seen no store, and its shared memory is fresh.
  void beginBlock();

  Value read(const Value &Address, int64_t Size, const Guards &Running);

  /// \p IsWorthKeeping is false for values that never steer the code.
  void write(const Value &Address, int64_t Size, const Value &Stored,
             const Guards &Running, bool IsWorthKeeping);

  void markWritten(const Value &Address, int64_t Size, const Guards &Running);

  /// While this is set, a write is the second half of an update in place, and
  /// what had no value before has none after it:
  ///   if (i < n) sums[t] += in[i];
  bool IsUpdating = false;

  /// Any part of \p Id may have been given any value. Without
  /// \p MayInitialize, only one that had a value before.
  void havoc(RegionId Id, bool MayInitialize = true);
  void havocAll(bool MayInitialize = true);
  /// Other threads may have given any value to any shared memory.
  void havocShared();
  /// Other blocks may have written anything that they can reach.
  void forgetUnwrittenInGlobal();

  /// \p Id may be written at any time by means that are not followed.
  void escape(RegionId Id);

  bool mayHaveUnwritten(RegionId Id) const {
    return States[Id].FirstUnwritten.has_value();
  }

  bool isUntouched(RegionId Id) const {
    return States[Id].FirstUnwritten == 0 && States[Id].Written.empty();
  }

  /// The first of \p Size bytes from \p Offset that nothing can have written.
  std::optional<int64_t> firstUnwritten(RegionId Id, int64_t Offset,
                                        int64_t Size) const;

private:
  struct Cell {
    Term Held;
    int64_t Size;
    RegionId Region;
    Guard When;
    Taint Tainted;
    bool IsVague;
  };
  struct State {
    /// Changes with every store, so that loads before and after it differ.
    uint64_t Version = 0;
    /// A buffer's bytes outside these ranges still have the older version, so
    /// each block that reads one of them takes the same arm:
    ///   if (t == 0) state[0] = 1;
    ///   if (state[8] > 0) ...
    SmallVector<std::pair<int64_t, int64_t>, 2> StoredRanges;
    uint64_t OlderVersion = 0;
    llvm::DenseMap<uint64_t, Cell> Cells;
    /// The sizes of the cells, all powers of two, as a set of bits.
    uint64_t Sizes = 0;
    /// The unknown part of the address of the last store.
    uint64_t Base = 0;
    std::optional<int64_t> FirstUnwritten;
    /// A bit for each written byte, 64 to an entry.
    llvm::DenseMap<int64_t, uint64_t> Written;
    bool HasEscaped = false;
  };

  static void eraseOverlaps(State &Of, Term Offset, int64_t Size);
  uint64_t newVersion() { return mix(Log.Blocks.size(), ++Stores); }
  void renewAll(State &Of);
  void renewPart(State &Of, const Value &Address, int64_t Size,
                 const Guards &Running);

  Trace &Log;
  Logic &Facts;
  std::vector<State> States{1};
  uint64_t Stores = 0;
  /// Also the shared variables that the block has not named yet may be written.
  bool IsSharedWritten = false;
};

} // namespace cudatidy::device
