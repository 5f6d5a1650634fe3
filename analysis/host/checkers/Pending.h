// Lists of things that hold on some of the paths that were joined into one,
// such as a status that is still unread. Most checkers' state is such a list.

#pragma once

#include "analysis/Budgets.h"
#include "analysis/host/engine/Run.h"
#include "analysis/host/state/Join.h"

namespace cudatidy::host {

struct Pending {
  /// Tells it from others of its kind. Lists are sorted by it.
  unsigned Born = 0;
  /// The condition that it holds, or null for always.
  Value When = nullptr;
  const Site *At = nullptr;

  bool mayHoldOn(const Path &P) const { return !When || P.Known.allows(When); }
};

/// Drops the oldest of \p Items, of which a join may have left any number.
template <typename Item>
void keepNewest(Run &R, std::vector<Item> &Items, size_t Count,
                llvm::StringLiteral Reason) {
  if (Items.size() <= Count)
    return;
  R.note(Shortfall::Gap, Reason, Items.front().At->Node);
  Items.erase(Items.begin(), Items.end() - Count);
}

/// An item that only one path has stays, under the condition of that path.
/// \p Combine folds the second of two like items into the first.
template <typename Item, typename Combiner>
std::vector<Item> joinPending(Terms &T, const Join &Both, const Path &A,
                              ArrayRef<Item> InA, const Path &B,
                              ArrayRef<Item> InB, Combiner Combine) {
  auto Possible = [](const Item *Each, const Path &On) {
    return Each && Each->When && On.Known.truth(Each->When) == false ? nullptr
                                                                     : Each;
  };
  auto ConditionOf = [&](const Item *Each) {
    return !Each ? T.integer(0) : Each->When ? Each->When : T.integer(1);
  };
  std::vector<Item> Joined;
  zipSorted(
      InA, InB, [](const Item &X, const Item &Y) { return X.Born < Y.Born; },
      [&](const Item *X, const Item *Y) {
        X = Possible(X, A);
        Y = Possible(Y, B);
        if (!X && !Y)
          return true;
        Item Result = X ? *X : *Y;
        Result.When = T.select(Both.gate(), ConditionOf(X), ConditionOf(Y));
        if (X && Y)
          Combine(Result, *Y);
        if (Result.When->Size < budget::host::JoinedSize)
          Joined.push_back(std::move(Result));
        return true;
      });
  return Joined;
}

/// Prints a line such as "    unread status of a.cu:3:5".
void dumpPending(Run &R, raw_ostream &Out, StringRef What, const Pending &Item);

} // namespace cudatidy::host
