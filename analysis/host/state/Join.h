// Joins paths, so that cost follows the resources and not the branches.

#pragma once

#include "analysis/host/state/Path.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cudatidy::host {

struct Run;

/// Joins the paths that agree on every resource and on every pointer to a known
/// object (Das, Lerner and Seigle, "ESP", PLDI 2002). If too many remain it
/// joins more, and gives up on the resources that differ.
void joinAlike(Run &R, Paths &All);

/// Makes the path A stand for the path B too. A value in which they differ
/// becomes a choice under the gate, a condition that tells the two apart.
class Join {
public:
  Join(Path &A, Path &B, Run &R);
  void run();

  /// True on A and false on B.
  Value gate() const { return Gate; }
  /// The value that is \p X on A and \p Y on B.
  Value join(Value X, Value Y);
  /// Whether \p Status was in a value that the join has made unknown.
  bool hasLost(Value Status) const { return Untraceable.contains(Status); }

private:
  std::vector<Cell> joinCells();
  Resource join(const Resource &X, const Resource &Y);
  void joinResources();

  Path &A, &B;
  Run &R;
  Terms &T;
  Value Gate = nullptr;
  SmallVector<Value, 4> Abandoned;
  llvm::SmallPtrSet<Value, 4> Untraceable;
};

/// Visits two sorted lists side by side, for as long as \p Visit returns true.
/// An item that one lacks is null.
template <typename Item, typename Less, typename Visitor>
void zipSorted(ArrayRef<Item> A, ArrayRef<Item> B, Less Precedes,
               Visitor Visit) {
  while (!A.empty() || !B.empty()) {
    const bool InA = B.empty() || (!A.empty() && !Precedes(B[0], A[0]));
    const bool InB = A.empty() || (!B.empty() && !Precedes(A[0], B[0]));
    if (!Visit(InA ? A.data() : nullptr, InB ? B.data() : nullptr))
      return;
    A = A.drop_front(InA);
    B = B.drop_front(InB);
  }
}

} // namespace cudatidy::host
