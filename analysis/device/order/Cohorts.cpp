#include "analysis/device/order/Cohorts.h"

namespace cudatidy::device {

Cohorts::Cohorts(Inspection &Run, unsigned Block) : Run(Run) {
  for (const auto [Index, Made] : llvm::enumerate(Run.Log.Syncs))
    if (Made.Block == Block && (Made.isSignal() || Made.Width > 1))
      Events.push_back(Index);
  chooseScenario();
  divide();
}

// The block gets to its first signal, and each loop goes on for longer than it
// was run. Sizes that are all large cannot contradict one another, as "the
// producer has three tiles" and "the consumer has four" may.
void Cohorts::chooseScenario() {
  Logic &Facts = Run.Facts;
  bool IsFirst = true;
  for (const unsigned Index : Events) {
    const Sync &Made = Run.Log.Syncs[Index];
    if (!Made.HidesSignals &&
        !(Made.isSignal() && std::exchange(IsFirst, false)))
      continue;
    const Guard Here = *llvm::max_element(Made.Running);
    if (!Facts.has(Here, Logic::OnVague) &&
        Facts.isPossible(Facts.both(Scenario, Here)))
      Scenario = Facts.both(Scenario, Here);
  }
}

Presence Cohorts::presenceOf(Guard When) {
  if (isDecided(When))
    return When == Always ? Presence::Present : Presence::Absent;
  const auto [Entry, IsNew] = Known.try_emplace(When, Presence::Doubtful);
  if (!IsNew)
    return Entry->second;
  Logic &Facts = Run.Facts;
  const bool MayHold = Facts.isPossible(Facts.both(Scenario, When));
  if (MayHold != Facts.isPossible(Facts.both(Scenario, negate(When))))
    Entry->second = MayHold ? Presence::Present : Presence::Absent;
  return Entry->second;
}

void Cohorts::divide() {
  const unsigned Threads = Run.Log.threads();
  std::vector<uint64_t> Habits(Threads);
  for (const unsigned Index : Events) {
    const Sync &Made = Run.Log.Syncs[Index];
    const bool SplitsWarp =
        !Made.isSignal() &&
        (Made.Width < WarpSize || (Made.Mask && Made.maskOf(0) != UINT32_MAX));
    if (!SplitsWarp && Made.Running.isUniform() &&
        Made.Says.Object.Terms.isUniform() && Made.Says.Count.Terms.isUniform())
      continue;
    Run.Steps += Threads;
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      if (const Presence Is = presenceOf(Made.Running[Thread]);
          Is != Presence::Absent)
        Habits[Thread] =
            mix(mix(Habits[Thread], Index),
                !Made.isSignal() ? mix(Thread / Made.Width, Made.maskOf(Thread))
                                 : mix(Made.Says.Object.Terms[Thread].digest(),
                                       Made.Says.Count.Terms[Thread].digest()) +
                                       unsigned(Is));
  }
  llvm::DenseMap<uint64_t, unsigned> ByHabit;
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    const auto [Entry, IsNew] =
        ByHabit.try_emplace(mix(Habits[Thread], Thread / WarpSize), All.size());
    if (IsNew)
      All.push_back({Thread});
    ++All[IndexOf.emplace_back(Entry->second)].Size;
  }
}

} // namespace cudatidy::device
