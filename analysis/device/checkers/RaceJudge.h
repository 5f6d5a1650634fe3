// Decides whether two accesses to one address are a race, and describes it.

#pragma once

#include "analysis/device/order/Order.h"
#include "llvm/ADT/DenseSet.h"

namespace cudatidy::device {

class RaceJudge {
public:
  RaceJudge(Inspection &Run, Order &Ordered);

  /// Names all the accesses to the region that is searched next.
  void beginRegion(ArrayRef<unsigned> Indexes);
  /// Names those of them from which the next pairs are taken.
  void beginSpan(ArrayRef<unsigned> Indexes, bool BetweenBlocks) {
    Span = Indexes;
    IsBetweenBlocks = BetweenBlocks;
  }

  /// Returns whether the two, in program order, race. If so it adds the fault.
  bool consider(ThreadAccess First, ThreadAccess Second);

private:
  bool conflicts(ThreadAccess First, ThreadAccess Second) const;

  bool mayBeExclusive(ThreadAccess First, ThreadAccess Second);
  bool storesOwnValue(ThreadAccess Writer, ThreadAccess Reader) const;
  bool isPolling(ThreadAccess Reader) const;
  bool isFlagBetweenWarps(ThreadAccess First, ThreadAccess Second) const;
  bool mayFollowFrom(Guard Skipped, Guard Running);
  bool isVetoed(ThreadAccess First, ThreadAccess Second, Guard Unordered,
                Guard Running);
  void report(ThreadAccess First, ThreadAccess Second);

  const Trace &Log;
  Logic &Facts;
  Inspection &Run;
  Order &Ordered;
  ArrayRef<unsigned> Span;
  bool IsBetweenBlocks = false;
  /// The atomics that come straight after a plain read of their region.
  llvm::DenseSet<const ir::Node *> Previewed;
  /// The conditions under which threads update one element atomically.
  llvm::DenseSet<Guard> Contended;
  /// How often each pair of places was looked at closely.
  llvm::DenseMap<std::pair<const ir::Node *, const ir::Node *>, unsigned> Tries;
};

} // namespace cudatidy::device
