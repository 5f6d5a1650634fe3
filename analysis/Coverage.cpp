#include "analysis/Coverage.h"

namespace cudatidy {

Coverage::Extent Coverage::Judgement::extent() const {
  if (IsGivenUp)
    return Extent::None;
  const auto IsGap = [](const Record &Each) {
    return Each.Is == Shortfall::Gap;
  };
  return llvm::any_of(Records, IsGap) ? Extent::Part : Extent::Full;
}

void Coverage::begin(const ir::Function &Judged, Side On) {
  const auto [Entry, IsNew] = All.insert({{&Judged, On}, {&Judged, On}});
  Current = Entry - All.begin();
  Seen.clear();
  for (const Record &Each : Entry->second.Records)
    Seen.insert({Each.Loc, Each.Reason.data()});
}

void Coverage::record(Shortfall Is, SourceLocation Loc,
                      llvm::StringLiteral Reason) {
  CUDA_TIDY_ASSERT(!All.empty());
  if (Seen.insert({Loc, Reason.data()}).second)
    All.begin()[Current].second.Records.push_back({Is, Loc, Reason});
}

void Coverage::giveUp(llvm::StringLiteral Reason) {
  record(Shortfall::Gap, current().Judged->Loc, Reason);
  All.begin()[Current].second.IsGivenUp = true;
}

} // namespace cudatidy
