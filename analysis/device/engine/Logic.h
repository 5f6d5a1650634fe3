// Conditions on unknowns, kept as binary decision diagrams (Bryant, 1986).
// Equal conditions are equal numbers, so threads that part at a branch and meet
// again are seen to run under the same condition once more.

#pragma once

#include "analysis/Budgets.h"
#include "analysis/device/engine/Lanes.h"
#include "llvm/ADT/DenseMap.h"
#include <set>
#include <vector>

namespace cudatidy::device {

/// A node of the diagram, times two. The lowest bit negates it.
using Guard = uint32_t;
using Guards = Lanes<Guard>;

constexpr Guard Never = 0, Always = 1;

inline Guard negate(Guard G) { return G ^ 1; }
inline bool isDecided(Guard G) { return G == Never || G == Always; }
inline bool isDecided(const Guards &G) {
  return llvm::all_of(G, [](Guard One) { return isDecided(One); });
}
inline Guards negate(const Guards &G) {
  return zipWith([](Guard One) { return negate(One); }, G);
}

class Logic {
public:
  /// What some test in a condition is like.
  enum Trait : uint8_t {
    OnVague = 1,
    OnData = 2,
    OnEquality = 4,
    /// Neither on data nor of a flag, so other tests may be tied to it.
    OnCount = 8,
  };

  /// `Symbol == Bound` if \p Traits has OnEquality, else `Symbol <= Bound`.
  Guard test(uint64_t Symbol, int64_t Bound, uint8_t Traits);

  /// The unknown lies within these bounds by the way in which it was made.
  void confine(uint64_t Symbol, int64_t Least, int64_t Most);

  /// A condition about which nothing is known.
  Guard vague() { return test(Tests.size(), 0, OnVague); }

  Guard both(Guard A, Guard B) {
    if (A == Never || B == Always || A == B)
      return A;
    return isDecided(B) || A == Always ? B : conjoin(A, B);
  }
  Guard either(Guard A, Guard B) { return negate(both(negate(A), negate(B))); }
  bool implies(Guard A, Guard B) { return both(A, negate(B)) == Never; }
  Guards both(const Guards &A, const Guards &B);
  Guards either(const Guards &A, const Guards &B);

  /// A condition that equals \p G wherever \p Given holds, and is simpler.
  Guard simplify(Guard G, Guard Given);

  bool has(Guard G, Trait Wanted) const { return Nodes[G / 2].Traits & Wanted; }

  bool isOneTest(Guard G) const {
    return !isDecided(G) && Tests[topOf(G)].Alone / 2 == G / 2;
  }

  /// From now on, only cases in which \p G holds are possible.
  void assume(Guard G);
  Guard assumed() const { return Assumed; }

  /// Whether some values of the unknowns are found to make \p G hold.
  bool isPossible(Guard G) { return isPossible(G, Assumed); }
  /// The same, with what was assumed at an earlier time.
  bool isPossible(Guard G, Guard Given) { return search(both(G, Given), true); }

  /// Whether \p G holds only if some unknown has one particular value.
  bool isSelective(Guard G) { return !search(G, false); }

  /// The unknowns that \p G tests.
  std::set<uint64_t> symbolsOf(Guard G) const;

  /// Equal in two runs if the conditions are made of the same tests.
  uint64_t fingerprintOf(Guard G) const;

  /// The unknown that is 1 where \p G holds and else 0, and the way back.
  static uint64_t symbolOf(Guard G);
  std::optional<Guard> guardOf(uint64_t Symbol) const;

  uint64_t work() const { return Work; }

  /// Answers are meaningless from the moment that this is true.
  bool isExhausted() const { return Work > MostWork; }

  /// Allows the work that is kept for the checkers. Conditions that were made
  /// before the work ran out have their meaning again.
  void releaseReserve();

private:
  struct Test {
    uint64_t Symbol;
    int64_t Bound;
    uint8_t Traits;
    Guard Alone; ///< The condition that this test holds.
  };
  /// Later tests stand nearer the root, so adding one to a path is one step.
  struct Node {
    unsigned Test;
    Guard IfFalse, IfTrue;
    uint8_t Traits;
  };
  /// The results of an operation. A later one may push out an earlier one,
  /// which keeps the table within the processor's cache.
  class Memo {
  public:
    struct Entry {
      uint64_t Key = 0;
      Guard Result = Never;
    };
    Entry &placeFor(uint64_t Key);

  private:
    std::vector<Entry> Entries;
  };
  using Path = llvm::SmallVector<std::pair<unsigned, bool>, 16>;

  void forEachTest(Guard G, llvm::function_ref<void(const Test &)> Visit) const;
  Guard node(unsigned Test, Guard IfFalse, Guard IfTrue);
  Guard conjoin(Guard A, Guard B);
  unsigned topOf(Guard G) const { return Nodes[G / 2].Test; }
  Guard follow(Guard G, unsigned Test, bool Outcome) const;
  bool search(Guard G, bool AllowEqualities);
  bool search(Guard G, bool AllowEqualities, Path &Taken, int &Tries) const;
  bool isConsistent(const Path &Taken) const;

  std::vector<Test> Tests{Test{}};
  std::vector<Node> Nodes{Node{}};
  llvm::DenseMap<uint64_t, Guard> KnownTests, KnownNodes;
  llvm::DenseMap<uint64_t, std::pair<int64_t, int64_t>> Bounds;
  Memo Conjoined, Simplified;
  Guard Assumed = Always;
  uint64_t Work = 0, MostWork = budget::device::DecisionsInRun;
};

} // namespace cudatidy::device
