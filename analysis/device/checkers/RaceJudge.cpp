// Two accesses race if they conflict, nothing orders them, and some values of
// the unknowns let both happen.

#include "analysis/device/checkers/RaceJudge.h"
#include "llvm/ADT/SetOperations.h"

namespace cudatidy::device {

using budget::device::RaceTries;

RaceJudge::RaceJudge(Inspection &Run, Order &Ordered)
    : Log(Run.Log), Facts(Run.Facts), Run(Run), Ordered(Ordered) {
  bool HasTickets = false;
  for (const Access &Made : Log.Accesses) {
    if (Made.Kind != AccessKind::Atomic || !Made.Address.isUniform() ||
        Made.IsLocked)
      continue;
    // One thread holds each ticket:
    //   if (atomicAdd(&count, mine) == 0) base = atomicAdd(total, count);
    for (const Guard When : Made.Running)
      if (!HasTickets || !Facts.isSelective(When))
        Contended.insert(When);
    HasTickets |= Made.Where.At->usage() == ir::Usage::Used;
  }
}

void RaceJudge::beginRegion(ArrayRef<unsigned> Indexes) {
  for (const auto [Earlier, Later] : llvm::zip(Indexes, Indexes.drop_front())) {
    const Access &A = Log.Accesses[Earlier], &B = Log.Accesses[Later];
    if (A.Kind == AccessKind::Read && B.Kind == AccessKind::Atomic &&
        A.Block == B.Block && A.Syncs == B.Syncs)
      Previewed.insert(B.Where.At);
  }
}

/// Whether the two would be a race if they were not ordered.
bool RaceJudge::conflicts(ThreadAccess First, ThreadAccess Second) const {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  const uint64_t DataOfA = A.Address.Terms[First.Thread].Data;
  const uint64_t DataOfB = B.Address.Terms[Second.Thread].Data;
  if (A.IsLocked || B.IsLocked || (DataOfA && DataOfB && DataOfA != DataOfB))
    return false;
  // An atomic of one block is none to the others:
  //   atomicAdd_block(&total, x);    // With `total` in global memory.
  if (A.AtomicIn != Scope::None && B.AtomicIn != Scope::None)
    return IsBetweenBlocks &&
           (A.AtomicIn == Scope::Block || B.AtomicIn == Scope::Block);
  // A thread that waits for a flag expects another to write it:
  //   while (*ready == 0) {}
  if (A.mayBeFlag() && B.mayBeFlag() && Ordered.flags().publishes() &&
      ((A.isLook() && A.IsInSpin) || (B.isLook() && B.IsInSpin)))
    return false;
  if (A.Kind == AccessKind::Write && B.Kind == AccessKind::Write &&
      (A.Async == Queue::None) != (B.Async == Queue::None))
    return true;
  if (A.overwrites() && B.overwrites())
    return !A.Stored.IsVague && !B.Stored.IsVague && A.Size == B.Size &&
           !(A.Stored.Terms[First.Thread] == B.Stored.Terms[Second.Thread]);
  if (A.Kind == AccessKind::Write || B.Kind == AccessKind::Write)
    return true;
  // A look at a value on the way to an atomic may be stale, and so may a poll:
  //   if (x > *best) atomicMax(best, x);
  return A.Kind == AccessKind::Atomic && B.Kind == AccessKind::Read &&
         !B.IsVolatile && !Previewed.contains(A.Where.At);
}

/// Conditions on different unknowns may pick one thread by design:
///   if (mine == largest) *winner = t;
bool RaceJudge::mayBeExclusive(ThreadAccess First, ThreadAccess Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  const Guard OfA = A.Running[First.Thread], OfB = B.Running[Second.Thread];
  if (Facts.implies(OfA, OfB) || Facts.implies(OfB, OfA) ||
      Facts.symbolsOf(OfA) == Facts.symbolsOf(OfB))
    return false;
  // An atomic under the same condition shows that several threads may pass:
  //   if (score > limit) { slot = atomicAdd(count, 1); out[0] = slot + 1; }
  if (A.Kind == B.Kind)
    return A.Where.At != B.Where.At || !Contended.contains(OfA);
  const Guard OnlyA = Facts.simplify(OfA, OfB),
              OnlyB = Facts.simplify(OfB, OfA);
  // An update in place under a test of the thread's data is a count that lacks
  // its atomic:
  //   if (in[i] == key) *hits += 1;
  if (A.Where.At == B.Where.At && Facts.has(OnlyA, Logic::OnData))
    // Two tests of other data may be the bounds of the one range that matters:
    //   if (sums[t - 1] < k && k <= sums[t]) *found |= t;
    return A.Where.At->Is == ir::Op::Update &&
           A.Where.At->operation() != ir::Operation::Add &&
           Facts.symbolsOf(OnlyA).size() > 1;
  return Facts.isSelective(OnlyA) && Facts.isSelective(OnlyB);
}

/// Whether the reader has itself just stored what the writer stores:
///   *scale = in[0];
///   out[t] = *scale * t;
bool RaceJudge::storesOwnValue(ThreadAccess Writer, ThreadAccess Reader) const {
  const Access &Write = Log.Accesses[Writer.Index];
  const Access &Read = Log.Accesses[Reader.Index];
  if (Write.Kind != AccessKind::Write || Read.Kind != AccessKind::Read ||
      Write.Async != Queue::None)
    return false;
  const unsigned Thread = Reader.Thread;
  for (const unsigned Index : llvm::reverse(Span)) {
    const Access &Own = Log.Accesses[Index];
    if (Index < Reader.Index && Own.Block == Read.Block &&
        Own.Kind == AccessKind::Write && Own.Running[Thread] != Never &&
        Own.Address.Terms[Thread] == Write.Address.Terms[Writer.Thread])
      return Own.Where.At == Write.Where.At &&
             (Own.Stored.IsVague ||
              Own.Stored.Terms[Thread] == Write.Stored.Terms[Writer.Thread]);
  }
  return false;
}

/// A barrier that is left out in the last round, say, may be told that round in
/// other terms than the loop's own:
///   for (int k = 0; k < n; k += 32) { ...; if (k / 32 + 1 < tiles) sync(); }
bool RaceJudge::mayFollowFrom(Guard Skipped, Guard Running) {
  Skipped = Facts.simplify(Skipped, Running);
  return Facts.has(Skipped, Logic::OnCount) &&
         !llvm::set_is_subset(Facts.symbolsOf(Skipped),
                              Facts.symbolsOf(Running));
}

/// Whether the reader reads that place in another round too, and between the
/// two neither writes to the array nor meets a barrier of the block:
///   while (!isDone[1]) slowest = min(progress[1], progress[2]);
bool RaceJudge::isPolling(ThreadAccess Reader) const {
  const Access &Read = Log.Accesses[Reader.Index];
  const Access *Earlier = nullptr;
  for (const unsigned Index : Span) {
    const Access &Own = Log.Accesses[Index];
    if (Own.Block != Read.Block || Own.Running[Reader.Thread] == Never)
      continue;
    if (Own.Kind != AccessKind::Read) {
      Earlier = nullptr;
    } else if (Own.Where.At == Read.Where.At &&
               Own.Address.Terms[Reader.Thread] ==
                   Read.Address.Terms[Reader.Thread]) {
      if (Earlier && Earlier->Syncs <= Own.Syncs &&
          llvm::none_of(ArrayRef(Log.Syncs).slice(Earlier->Syncs,
                                                  Own.Syncs - Earlier->Syncs),
                        std::mem_fn(&Sync::holdsBlock)))
        return true;
      Earlier = &Own;
    }
  }
  return false;
}

/// One warp raises a flag or moves a counter, which others look at now and
/// then:
///   isDone[warp] = true;    ...    all = all && isDone[i];
bool RaceJudge::isFlagBetweenWarps(ThreadAccess First,
                                   ThreadAccess Second) const {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  const bool ReadsFirst = A.Kind == AccessKind::Read;
  return A.IsVolatile && B.IsVolatile && A.Kind != B.Kind &&
         (A.Block != B.Block ||
          First.Thread / WarpSize != Second.Thread / WarpSize) &&
         ((ReadsFirst ? B : A).Stored.constant() == 1 ||
          isPolling(ReadsFirst ? First : Second));
}

/// Whether a heuristic withholds a race that the conditions allow.
bool RaceJudge::isVetoed(ThreadAccess First, ThreadAccess Second,
                         Guard Unordered, Guard Running) {
  auto Veto = [&](llvm::StringLiteral Reason) {
    Run.Lost.veto(*Log.Accesses[Second.Index].Where.At, Reason);
    return true;
  };
  if (Facts.has(Facts.both(Unordered, Running), Logic::OnVague))
    return Veto("a race here would rest on a test that is not followed");
  if (isFlagBetweenWarps(First, Second))
    return Veto("one warp may raise a volatile flag that another looks at");
  if (mayFollowFrom(Unordered, Running))
    return Veto("a barrier may be left out only where no race follows");
  if (mayBeExclusive(First, Second))
    return Veto("the tests around two accesses may pick a single thread");
  if (storesOwnValue(First, Second) || storesOwnValue(Second, First))
    return Veto("the reader has itself stored what the other thread stores");
  return false;
}

bool RaceJudge::consider(ThreadAccess First, ThreadAccess Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  if (A.Kind == AccessKind::Atomic && B.Kind == AccessKind::Atomic &&
      !IsBetweenBlocks)
    return false;
  Run.Steps += 4;
  unsigned &Tried = Tries[{A.Where.At, B.Where.At}];
  if (Tried >= RaceTries || !conflicts(First, Second))
    return false;
  const Guard Unordered =
      IsBetweenBlocks ? Always : Ordered.unordered(First, Second);
  if (Unordered == Never)
    return false;
  const Guard Running =
      Facts.both(A.Running[First.Thread], B.Running[Second.Thread]);
  const Guard When = Facts.both(Unordered, Running);
  if (When == Never)
    return false;
  ++Tried;
  if ((!Facts.has(When, Logic::OnVague) && !Facts.isPossible(When)) ||
      isVetoed(First, Second, Unordered, Running))
    return false;
  Tried = RaceTries;
  report(First, Second);
  return true;
}

void RaceJudge::report(ThreadAccess First, ThreadAccess Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  const Region &About = Log.Regions[A.Address.Region];
  Fault &Race = Run.Found.emplace_back(Fault{
      About.In == Space::Shared ? FaultKind::SharedRace : FaultKind::GlobalRace,
      Log.witness(B, Second.Thread), Log.witness(A, First.Thread)});
  Race.Object = About.Name;
  const Term OfA = A.Address.Terms[First.Thread];
  const Term OfB = B.Address.Terms[Second.Thread];
  Race.Element = About.nameOf(
      OfA.isKnown() && (!OfB.isKnown() || OfA.Number > OfB.Number) ? OfA : OfB);
  Race.IsScopeTooNarrow =
      A.AtomicIn != Scope::None && B.AtomicIn != Scope::None;
  if (IsBetweenBlocks)
    return;
  Race.IsOtherInFlight = Ordered.isInFlight(First, Second);
  Race.Begin = First.Index;
  Race.End = Second.Index;
  Race.IsWithinWarp = !Race.IsOtherInFlight &&
                      First.Thread / WarpSize == Second.Thread / WarpSize;
  for (const Sync &Made : ArrayRef(Log.Syncs).take_front(A.Syncs))
    if (Made.holdsBlock() && Made.Where.At->Is == ir::Op::Call)
      Race.Since = Made.Where.At;
  // No barrier of the block ends these.
  if (Race.IsOtherInFlight || Ordered.isReplayed(A.Block))
    return;
  // A helper that holds only one of the two may have callers that are divided.
  llvm::SmallDenseSet<unsigned> Around{0};
  for (unsigned Call = A.Where.Caller; Call; Call = Log.Calls[Call].Caller)
    Around.insert(Call);
  for (const auto &[Statement, AccessesBefore] : Log.Meetings)
    if (AccessesBefore > First.Index && AccessesBefore <= Second.Index &&
        Around.contains(Statement.Caller))
      Race.Related = Statement.At;
}

} // namespace cudatidy::device
