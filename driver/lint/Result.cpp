// Merges results into one with a stable order.

#include "driver/lint/Result.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace cudatidy::lint {

/// Of the items with one key the first is kept, so that the story of a finding
/// comes from the first file and target that showed it.
template <typename Item, typename KeyOf>
static void keepOneOfEach(std::vector<Item> &Items, KeyOf Key) {
  std::map<decltype(Key(Items.front())), const Item *> First;
  for (const Item &Each : Items)
    First.emplace(Key(Each), &Each);
  std::vector<Item> Kept;
  for (const Item *Each : llvm::make_second_range(First))
    Kept.push_back(*Each);
  Items = std::move(Kept);
}

void Result::append(const Result &Other) {
  llvm::append_range(Findings, Other.Findings);
  llvm::append_range(Failures, Other.Failures);
  llvm::append_range(GivenUpOn, Other.GivenUpOn);
  llvm::append_range(Sources, Other.Sources);
}

void Result::normalize() {
  keepOneOfEach(Findings, [](const Finding &F) {
    return std::tie(F.Warning.At.File, F.Warning.At.Offset, F.Check);
  });
  keepOneOfEach(Failures, [](const Failure &F) { return std::tie(F.Unit); });
  keepOneOfEach(GivenUpOn, [](const GivenUp &G) {
    return std::tie(G.At.File, G.At.Offset);
  });
  keepOneOfEach(Sources,
                [](const Source &S) { return std::tie(S.File, S.Hash); });
}

} // namespace cudatidy::lint
