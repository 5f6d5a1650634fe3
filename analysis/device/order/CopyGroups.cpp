#include "analysis/device/order/CopyGroups.h"

namespace cudatidy::device {

const CopyGroups::Events &CopyGroups::eventsOf(Queue Of) {
  const auto [Entry, IsNew] = ByQueue.try_emplace(Of);
  Events &Found = Entry->second;
  if (!IsNew)
    return Found;
  for (const auto [Index, Made] : llvm::enumerate(Run.Log.Syncs)) {
    if (!Made.HidesWaits &&
        ((Made.Is != Sync::Commit && Made.Is != Sync::Drain) ||
         Made.Says.Of != Of))
      continue;
    Found.Indexes.push_back(Index);
    Found.Habits = zipWith(mix, Found.Habits, Made.Running);
    Run.Steps += Found.Habits.width();
  }
  return Found;
}

std::vector<Completion> CopyGroups::follow(ArrayRef<unsigned> Later,
                                           unsigned Block, unsigned Thread) {
  constexpr int64_t Deepest = budget::device::GroupsInFlight;
  Logic &Facts = Run.Facts;
  std::vector<Completion> Found;
  // The conditions that it is in flight, by the count of commits since.
  std::array<Guard, Deepest + 1> Behind{Always};
  for (const auto [Count, Index] : llvm::enumerate(Later)) {
    const Sync &Made = Run.Log.Syncs[Index];
    if (Made.Block != Block || llvm::count(Behind, Never) == Deepest + 1)
      break;
    const bool IsTooFar = Count >= budget::device::GroupEvents;
    const Guard Here = IsTooFar ? Always : Made.Running[Thread];
    if (Made.Is == Sync::Commit && !IsTooFar) {
      for (int64_t Commits = Deepest; Commits > 0; --Commits) {
        const Guard Moves = Facts.both(Behind[Commits - 1], Here);
        Behind[Commits] = Facts.either(Behind[Commits], Moves);
        Behind[Commits - 1] = Facts.both(Behind[Commits - 1], negate(Here));
      }
      continue;
    }
    const bool EndsAll = Made.HidesWaits || IsTooFar;
    const int64_t Fewest =
        EndsAll ? 0 : std::min(Made.Says.Count.Terms[0].Number + 1, Deepest);
    Guard Done = Never;
    for (Guard &Each : llvm::drop_begin(Behind, Fewest)) {
      Done = Facts.either(Done, Facts.both(Each, Here));
      Each = Facts.both(Each, negate(Here));
    }
    if (Done != Never)
      Found.push_back({EndsAll ? Index : Index + 1, Done});
  }
  return Found;
}

ArrayRef<Completion> CopyGroups::completionsOf(const Access &Made,
                                               unsigned Thread) {
  const Events &All = eventsOf(Made.Async);
  const ArrayRef<unsigned> Later =
      ArrayRef(All.Indexes)
          .drop_front(llvm::lower_bound(All.Indexes, Made.Syncs) -
                      All.Indexes.begin());
  if (Later.empty())
    return {};
  const auto [Entry, IsNew] =
      Known.try_emplace({Later.data(), Made.Block, All.Habits[Thread]});
  if (IsNew)
    Entry->second = follow(Later, Made.Block, Thread);
  return Entry->second;
}

} // namespace cudatidy::device
