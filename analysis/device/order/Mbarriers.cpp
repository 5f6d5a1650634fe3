#include "analysis/device/order/Mbarriers.h"

namespace cudatidy::device {

uint64_t Mbarriers::keyOf(const Sync &Made, unsigned Thread) {
  return mix(Made.Says.Object.Region, Made.Says.Object.Terms[Thread].digest());
}

Mbarriers::Mbarriers(const Trace &Log, Cohorts &Threads) {
  std::set<std::pair<uint64_t, unsigned>> Counted;
  for (const unsigned Event : Threads.Events) {
    const Sync &Made = Log.Syncs[Event];
    for (const auto [Index, Who] : llvm::enumerate(Threads.All)) {
      if (!Made.isSignal() ||
          Threads.presenceOf(Made.Running[Who.First]) == Presence::Absent)
        continue;
      const uint64_t Key = keyOf(Made, Who.First);
      if (Made.Is == Sync::Init)
        Inits.try_emplace(Key, Part{unsigned(Index), Event});
      else if (Made.Is == Sync::Wait)
        Awaited.insert(Key);
      else if (Made.Says.Ring && Counted.emplace(Key, Index).second)
        Arrivers[Key] += Who.Size;
    }
  }
}

Mbarriers::Barrier &Mbarriers::barrierOf(const Visit &By) {
  const uint64_t Key = keyOf(By.Made, By.Who.First);
  const unsigned Ring = By.Made.Says.Ring;
  Barrier *&Found =
      ByKey[Ring ? mix(Key, Turns[{By.Is.Cohort, Key, By.Made.Is}] % Ring)
                 : Key];
  if (Found)
    return *Found;
  Found = &All.emplace_back(Barrier{unsigned(All.size())});
  Found->IsKnown = Ring && !IsForgotten;
  Found->Expected = Found->Pending = Ring ? Arrivers[Key] : 0;
  return *Found;
}

void Mbarriers::complete(Barrier &Of) {
  ++Of.Phases;
  Of.Released.join(Of.Gathered);
  Clock::raise(Of.Released.Phases, Of.Index, Of.Phases);
  Of.Earlier = std::exchange(Of.Arrivals, {});
  Of.Copies.clear();
  Of.LastExpect.reset();
  Of.Pending = Of.Expected;
  Of.WasEndGuessed = !Of.ExpectedBytes || !Of.CopiedBytes;
  Of.ExpectedBytes = Of.CopiedBytes = 0;
}

Breach Mbarriers::bytesOf(const Barrier &Of, Part Otherwise) {
  return {FaultKind::BytesDisagree, Of.LastExpect.value_or(Otherwise),
          Of.Copies.empty() ? std::nullopt : std::optional(Of.Copies.back()),
          Of.ExpectedBytes.value_or(0), Of.CopiedBytes.value_or(0)};
}

Reply Mbarriers::initialise(Barrier &Of, const Visit &By) {
  const std::optional<int64_t> Count = By.numberIn(By.Made.Says.Count);
  const unsigned Phases = Of.Phases;
  Of = {Of.Index, Count > 0, By.Is, Count.value_or(0), Count.value_or(0)};
  Of.Phases = Of.FirstPhase = Phases;
  return Reply::Passes;
}

Reply Mbarriers::arrive(Barrier &Of, const Visit &By) {
  const Signal &Says = By.Made.Says;
  const std::optional<int64_t> Each = By.numberIn(Says.Count);
  if (!Each)
    return Reply::Unknown;
  const int64_t Count = *Each * By.Who.Size;
  if (Says.Of == Queue::Copies)
    OfCopies[{By.Is.Cohort, By.Is.Event}] = {Of.Index, Of.Phases};
  if (Count == 0)
    return Reply::Passes;
  if (Count > Of.Expected)
    return Breach{FaultKind::SurplusArrivals, By.Is, Of.Init, Of.Expected,
                  Count};
  // Which phase an arrival counts for must not be left to chance.
  if (Count > Of.Pending)
    return Breach{FaultKind::EarlyArrival, By.Is, Of.Arrivals.back()};
  if (!Says.Ring && Awaited.count(keyOf(By.Made, By.Who.First)))
    for (const Part Before : Of.Earlier)
      if (!By.knowsOf(Before) &&
          (Before.Cohort != By.Is.Cohort || By.Who.Size > 1))
        return Breach{FaultKind::EarlyArrival, By.Is, Before};
  Uses[{By.Is.Cohort, &Of}].ArrivedIn = Of.Phases;
  ++ArrivalCounts[By.Is.Cohort];
  Of.Arrivals.push_back(By.Is);
  By.publishTo(Of.Gathered);
  Of.Pending -= Count;
  Of.Expected -= Says.Drops ? Count : 0;
  if (Of.Pending > 0 || Of.ExpectedBytes != 0)
    return Reply::Passes;
  if (Of.CopiedBytes > 0)
    return bytesOf(Of, By.Is);
  complete(Of);
  return Reply::Passes;
}

Reply Mbarriers::countBytes(Barrier &Of, const Visit &By) {
  const bool IsCopy = By.Made.Is == Sync::Landing;
  // This copy may still belong to the phase that was taken to have ended.
  if (IsCopy && Of.WasEndGuessed && Of.Arrivals.empty() && !Of.LastExpect &&
      Clock::at(By.Known.Phases, Of.Index) < Of.Phases)
    return Reply::Passes;
  std::optional<int64_t> &Total = IsCopy ? Of.CopiedBytes : Of.ExpectedBytes;
  const std::optional<int64_t> Each = By.numberIn(By.Made.Says.Count);
  Total = Total && Each ? std::optional(*Total + *Each * By.Who.Size)
                        : std::nullopt;
  if (IsCopy) {
    Of.Copies.push_back(By.Is);
    OfBulkCopies[{By.Is.Cohort, By.Is.Event}] = {Of.Index, Of.Phases};
  } else {
    Of.LastExpect = By.Is;
  }
  return Reply::Passes;
}

Reply Mbarriers::wait(Barrier &Of, const Visit &By) {
  const Signal &Says = By.Made.Says;
  Use &Own = Uses[{By.Is.Cohort, &Of}];
  bool Passes = false;
  if (Says.Awaits == Signal::Parity) {
    const std::optional<int64_t> Parity = By.numberIn(Says.Count);
    if (!Parity)
      return Reply::Unknown;
    Passes = (Of.Phases - Of.FirstPhase + *Parity) % 2 != 0;
  } else if (Says.Awaits == Signal::OwnArrival) {
    if (!Own.ArrivedIn)
      return Reply::Unknown;
    Passes = Of.Phases > *Own.ArrivedIn;
  } else {
    const unsigned Turn =
        Turns[{By.Is.Cohort, keyOf(By.Made, By.Who.First), Sync::Wait}];
    Passes = Of.Phases >= Turn / Says.Ring + (Says.Awaits == Signal::ThisTurn);
  }
  if (!Passes) {
    Waiting[By.Is.Cohort] = &Of;
    return Reply::Blocks;
  }
  Waiting.erase(By.Is.Cohort);
  const std::pair Now(Of.Phases + 1, ArrivalCounts[By.Is.Cohort]);
  if (Says.Awaits == Signal::Parity && !StaleWait &&
      Own.Waited.first == Now.first &&
      (Own.Waited.second != Now.second || Of.Pending == 0))
    StaleWait = By.Is;
  Own.Waited = Now;
  By.Known.join(Of.Released);
  return Reply::Learns;
}

Reply Mbarriers::visit(const Visit &By) {
  Barrier &Of = barrierOf(By);
  if (By.Made.Is == Sync::Init)
    return initialise(Of, By);
  const uint64_t Key = keyOf(By.Made, By.Who.First);
  if (const auto Later = Inits.find(Key); !Of.Init && Later != Inits.end())
    return Breach{FaultKind::UnreadyBarrier, By.Is, Later->second};
  if (Of.Init && Of.Init->Cohort != By.Is.Cohort && !By.knowsOf(*Of.Init))
    return Breach{FaultKind::UnreadyBarrier, By.Is, Of.Init};
  if (!Of.IsKnown)
    return Reply::Unknown;
  const Reply Made = By.Made.Is == Sync::Arrive ? arrive(Of, By)
                     : By.Made.Is == Sync::Wait ? wait(Of, By)
                                                : countBytes(Of, By);
  if (By.Made.Says.Ring && Made.Is != Reply::Blocks)
    ++Turns[{By.Is.Cohort, Key, By.Made.Is}];
  return Made;
}

Reply Mbarriers::land() {
  Barrier *Oldest = nullptr;
  for (Barrier *Of : llvm::make_second_range(Waiting)) {
    const bool IsCounted = Of->ExpectedBytes && Of->CopiedBytes;
    if (Of->Pending > 0 || Of->Copies.empty() ||
        (IsCounted && Of->CopiedBytes < Of->ExpectedBytes))
      continue;
    if (IsCounted && Of->CopiedBytes > Of->ExpectedBytes)
      return bytesOf(*Of, Of->Copies.back());
    if (!Oldest || Of->Copies.front().Event < Oldest->Copies.front().Event)
      Oldest = Of;
  }
  if (!Oldest)
    return Reply::Blocks;
  complete(*Oldest);
  return Reply::Passes;
}

Breach Mbarriers::explain(Part Waiter) const {
  const Barrier &Of = *Waiting.at(Waiter.Cohort);
  if (Of.Pending == 0)
    return bytesOf(Of, Waiter);
  return {FaultKind::MissingArrivals, Waiter, Of.Init, Of.Expected,
          Of.Expected - Of.Pending};
}

void Mbarriers::forget() {
  IsForgotten = true;
  Waiting.clear();
  for (Barrier &Each : All)
    Each.IsKnown = false;
}

bool Mbarriers::hasLanded(const Access &Made, unsigned Cohort,
                          const Clock &Known) const {
  const bool IsBulk = Made.Async == Queue::OnBarrier;
  const auto &Tickets = IsBulk ? OfBulkCopies : OfCopies;
  const auto Found = Tickets.lower_bound({Cohort, Made.Syncs});
  // Nothing is known of a bulk copy whose barrier was not followed.
  if (Found == Tickets.end() || Found->first.first != Cohort ||
      (IsBulk && Found->first.second != Made.Syncs))
    return IsBulk;
  return (IsBulk || Made.Async == Queue::Copies) &&
         Clock::at(Known.Phases, Found->second.Barrier) > Found->second.Phase;
}

} // namespace cudatidy::device
