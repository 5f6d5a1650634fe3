#include "analysis/device/order/Replay.h"

namespace cudatidy::device {

/// Whether all the threads of the block come to \p Made in one place.
static bool joinsBlock(const Sync &Made) {
  return Made.holdsBlock() && Made.Running.isUniform() && !Made.HidesSignals;
}

Replay::Replay(Inspection &Run, CopyGroups &Copies, unsigned Block)
    : Run(Run), Log(Run.Log), Copies(Copies), Threads(Run, Block),
      Agents(Threads.All.size()),
      IsWhole(Log.End == Ending::Finished || Block + 1 < Log.Blocks.size()),
      MayBlame(!Log.HasUnseenSignals) {
  for (bool Moved = true; Moved || unblock();) {
    Moved = false;
    for (unsigned Cohort = 0; Cohort < Agents.size(); ++Cohort)
      while (step(Cohort))
        Moved = true;
  }
}

/// Moves \p Who past its event, after which its clock or its epoch is new.
void Replay::pass(Agent &Who) {
  Who.Now.From = Threads.Events[Who.Next++] + 1;
  Who.IsParked = false;
  Who.History.push_back(Who.Now);
  Run.Steps += Agents.size();
}

/// Holds \p Cohort until the others of its warp, tile or block are there too.
bool Replay::meet(unsigned Cohort) {
  const size_t Next = Agents[Cohort].Next;
  const Sync &Made = eventOf(Agents[Cohort]);
  const unsigned Own = Threads.All[Cohort].First;
  SmallVector<unsigned> Group;
  bool IsOneEpoch = true;
  for (const auto [Index, Who] : llvm::enumerate(Threads.All)) {
    if (Who.First / Made.Width != Own / Made.Width ||
        (Index != Cohort && !Made.names(Own, Who.First)) ||
        Threads.presenceOf(Made.Running[Who.First]) == Presence::Absent)
      continue;
    if (Agents[Index].Next != Next)
      return false;
    Group.push_back(Index);
    IsOneEpoch &= Agents[Index].Now.Epoch == Agents[Cohort].Now.Epoch;
  }
  Stage Joined{0, Agents[Cohort].Now.Epoch};
  if (!IsOneEpoch || Joined.Epoch == Lost)
    Joined.Epoch = Made.holdsBlock() ? Threads.Events[Next] + 1 : Lost;
  for (const unsigned Index : Group) {
    Joined.Known.join(Agents[Index].Now.Known);
    Clock::raise(Joined.Known.Events, Index, Threads.Events[Next] + 1);
  }
  for (const unsigned Index : Group) {
    Agents[Index].Now = Joined;
    pass(Agents[Index]);
  }
  return true;
}

bool Replay::isWholeWarpAt(const Sync &Made, unsigned Cohort) {
  const unsigned Warp = Threads.All[Cohort].First / WarpSize;
  return llvm::all_of(Threads.All, [&](const auto &Who) {
    return Who.First / WarpSize != Warp ||
           Threads.presenceOf(Made.Running[Who.First]) == Presence::Present;
  });
}

Reply Replay::visit(unsigned Cohort, Presence Is) {
  Agent &Who = Agents[Cohort];
  const Sync &Made = eventOf(Who);
  const Visit By{{Cohort, Threads.Events[Who.Next]},
                 Made,
                 Threads.All[Cohort],
                 Who.Now.Known};
  if (Is == Presence::Doubtful || Made.Is == Sync::Presumed)
    return Reply::Unknown;
  if (Made.isOnMbarrier())
    return InMemory.visit(By);
  return isWholeWarpAt(Made, Cohort) ? Named.visit(By) : Reply::Unknown;
}

bool Replay::step(unsigned Cohort) {
  Agent &Who = Agents[Cohort];
  if (hasEnded(Who) || Who.IsParked)
    return false;
  Run.Steps += 4;
  const Sync &Made = eventOf(Who);
  const Presence Is =
      Threads.presenceOf(Made.Running[Threads.All[Cohort].First]);
  if (Is == Presence::Absent || (Who.Now.Epoch == Lost && !joinsBlock(Made))) {
    ++Who.Next;
    return true;
  }
  if (joinsBlock(Made) || (!Made.isSignal() && !Made.holdsBlock()))
    return meet(Cohort);
  const Reply Got = visit(Cohort, Is);
  if (Got.Breaks)
    report(*Got.Breaks);
  if (Got.Is == Reply::Learns)
    pass(Who);
  else if (Got.Is == Reply::Passes)
    ++Who.Next;
  Who.IsParked = Got.Is == Reply::Unknown;
  return Got.Is == Reply::Learns || Got.Is == Reply::Passes;
}

/// Of those that wait, one whose barrier has had some of what it expects is
/// nearest to the cause.
std::optional<Breach> Replay::findDeadlock() const {
  std::optional<Breach> Found;
  for (const auto [Index, Who] : llvm::enumerate(Agents)) {
    if (hasEnded(Who))
      continue;
    const Sync &Made = eventOf(Who);
    if (Who.IsParked || Made.Says.MayGiveUp)
      return std::nullopt;
    if (!Made.isSignal())
      continue;
    const Part Waiter{unsigned(Index), Threads.Events[Who.Next]};
    const Breach Own =
        Made.isOnMbarrier() ? InMemory.explain(Waiter) : Named.explain(Waiter);
    if (!Found || (Found->Actual == 0 && Own.Actual != 0))
      Found = Own;
  }
  return Found;
}

void Replay::report(Breach Found) {
  if (!std::exchange(MayBlame, false))
    return;
  if (const std::optional<Part> Stale = InMemory.staleWait())
    Found = {FaultKind::StaleParity, *Stale, Found.Main};
  auto WitnessOf = [&](Part Of) {
    const Sync &Made = Log.Syncs[Of.Event];
    return Log.witness(Made.Where, Threads.All[Of.Cohort].First, Made.Block);
  };
  Fault &Made = Run.Found.emplace_back(
      Fault{Found.Kind, WitnessOf(Found.Main),
            Found.Other ? WitnessOf(*Found.Other) : Witness()});
  Made.Amount = Found.Amount;
  Made.Actual = Found.Actual;
  if (const Sync &Event = Log.Syncs[Found.Main.Event]; Event.isOnMbarrier()) {
    const Region &About = Log.Regions[Event.Says.Object.Region];
    Made.Object = About.Name;
    Made.Element = About.nameOf(
        Event.Says.Object.Terms[Threads.All[Found.Main.Cohort].First]);
  }
}

void Replay::giveUpExactness() {
  MayBlame = false;
  Named.forget();
  InMemory.forget();
  for (Agent &Who : Agents) {
    if (hasEnded(Who) || joinsBlock(eventOf(Who)))
      continue;
    const Sync &Made = eventOf(Who);
    Who.Now.Epoch = Who.IsParked && Made.Is == Sync::Presumed
                        ? Threads.Events[Who.Next] + 1
                        : Lost;
    pass(Who);
  }
}

/// No cohort can move. False if that is because all have ended.
bool Replay::unblock() {
  if (llvm::all_of(Agents, [&](const Agent &Who) { return hasEnded(Who); }))
    return false;
  const Reply Landed = InMemory.land();
  if (Landed.Is == Reply::Passes ||
      (IsWhole && Named.releaseExited([&](unsigned Cohort) {
        return hasEnded(Agents[Cohort]) && Agents[Cohort].Now.Epoch != Lost;
      })))
    return true;
  if (Landed.Breaks)
    report(*Landed.Breaks);
  if (const auto Deadlock = MayBlame && IsWhole ? findDeadlock() : std::nullopt)
    report(*Deadlock);
  giveUpExactness();
  return true;
}

const Replay::Stage &Replay::stageOf(ThreadAccess Made) const {
  const unsigned Syncs = Log.Accesses[Made.Index].Syncs;
  return llvm::partition_point(
      Agents[Threads.IndexOf[Made.Thread]].History,
      [&](const Stage &Each) { return Each.From <= Syncs; })[-1];
}

bool Replay::precedes(ThreadAccess A, ThreadAccess B) {
  const Access &First = Log.Accesses[A.Index];
  const unsigned Cohort = Threads.IndexOf[A.Thread];
  const Clock &Known = stageOf(B).Known;
  const bool IsOwn = A.Thread == B.Thread;
  if (First.Async == Queue::None)
    return IsOwn ? A.Index < B.Index
                 : Clock::at(Known.Events, Cohort) > First.Syncs;
  if (InMemory.hasLanded(First, Cohort, Known))
    return true;
  for (const Completion Each : Copies.completionsOf(First, A.Thread))
    if (Threads.presenceOf(Each.When) != Presence::Absent)
      return IsOwn ? Each.Syncs <= Log.Accesses[B.Index].Syncs
                   : Clock::at(Known.Events, Cohort) > Each.Syncs;
  return false;
}

bool Replay::areConcurrent(ThreadAccess A, ThreadAccess B) {
  const unsigned Epoch = stageOf(A).Epoch;
  if (Epoch == Lost || stageOf(B).Epoch == Lost) {
    Run.Lost.gap(*Log.Accesses[(Epoch == Lost ? A : B).Index].Where.At,
                 "the barriers before this access are not followed");
    return false;
  }
  if (Epoch != stageOf(B).Epoch || precedes(A, B) || precedes(B, A))
    return false;
  Logic &Facts = Run.Facts;
  return Facts.isPossible(Facts.both(
      Threads.scenario(), Facts.both(Log.Accesses[A.Index].Running[A.Thread],
                                     Log.Accesses[B.Index].Running[B.Thread])));
}

} // namespace cudatidy::device
