// Executes loops. A short one runs to its end. Of a long one, the first rounds
// and the last are run, since that is where faults are. One whose end is
// unknown runs a few rounds, and what it changes then becomes unknown.

#include "analysis/device/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

struct Interpreter::Loop : LoopParts {
  const Stmt *Whole;
  const LoopOutline &Outline;
  Target End;

  /// The local objects at the start of the first round, and of the last two.
  Flow First, Earlier, Previous;
  uint64_t StepsBefore = 0, ExchangesBefore = 0, Allowance = 0;
  size_t AccessesBefore = 0, SyncsBefore = 0;
  unsigned Rounds = 0;
  /// The rounds that threads ran only if some unknown allowed it.
  unsigned DoubtfulRounds = 0;
  std::optional<unsigned> SkippedAt;
  bool TestVaries = false, IsTestOpen = false;
};

void Interpreter::executeLoop(const Stmt *S) {
  Loop L{partsOf(S), S, Reader.outlineOf(S), {}};
  for (const Stmt *Part : L.Start)
    execute(Part);
  L.End.Locals = Locals.size();
  L.First = Now;
  L.StepsBefore = spent();
  L.ExchangesBefore = Exchanges;
  L.AccessesBefore = Log.Accesses.size();
  L.SyncsBefore = Log.Syncs.size();
  L.Allowance = LoopAllowance / (L.Outline.HasBarrier ? 2 : 8);

  Target Next{L.End.Locals};
  const llvm::SaveAndRestore Breaks(Current->Break, &L.End);
  const llvm::SaveAndRestore Continues(Current->Continue, &Next);
  const llvm::SaveAndRestore Inner(LoopAllowance, LoopAllowance / 2);
  for (; testLoop(L); ++L.Rounds) {
    if (hasRunEnough(L) && !skipRounds(L)) {
      abandon(L);
      break;
    }
    const llvm::SaveAndRestore Doubtful(
        IsRoundDoubtful, IsRoundDoubtful || (L.Rounds && L.DoubtfulRounds));
    L.Earlier = std::exchange(L.Previous, Now);
    execute(L.Element);
    execute(L.Body);
    arrive(Next);
    execute(L.Step);
    Locals.resize(L.End.Locals);
  }
  arrive(L.End);
}

/// Sends away the threads that are done, and tells whether any are left.
bool Interpreter::testLoop(Loop &L) {
  if (!proceed() || !Now.isAlive())
    return false;
  if (L.Test && (L.Rounds > 0 || !isa<DoStmt>(L.Whole))) {
    execute(L.TestVariable);
    const bool SawBefore = std::exchange(SawVarying, false);
    const Guards Stays = test(L.Test).Holds;
    L.TestVaries |= SawVarying;
    L.IsTestOpen |= !llvm::all_of(Stays, isDecided);
    SawVarying |= SawBefore;
    // Code around a loop with a barrier counts on its running at all.
    const Guard Entered = Facts.either(negate(Now.Running[0]), Stays[0]);
    if (L.Rounds == 0 && L.Outline.HasBarrier && Stays.isUniform() &&
        Facts.isPossible(Facts.both(Now.Running[0], Stays[0])))
      Facts.assume(Entered);
    else
      jumpIf(negate(Stays), L.End, L.Whole);
  }
  const Guards &Before = L.Rounds ? L.Previous.Running : L.First.Running;
  L.DoubtfulRounds +=
      Now.Running != Before &&
      zipWith([](Guard G, Guard Old) { return G != Old && G != Never; },
              Now.Running, Before) != false;
  return Now.isAlive();
}

bool Interpreter::hasRunEnough(const Loop &L) const {
  // A tree reduction or a butterfly must get to its end.
  constexpr unsigned TreeDepth = 11, LastRounds = 2, FirstRounds = 2;
  if (L.SkippedAt)
    return L.Rounds > *L.SkippedAt + LastRounds;
  // Whatever jumps out earlier, the test may still split the block at the end.
  const bool MayPart = L.Outline.HasBarrier && L.TestVaries && !L.IsTestOpen;
  if (L.DoubtfulRounds > (MayPart ? TreeDepth : FirstRounds))
    return true;
  if (spent() > HurryAfter)
    return L.Rounds >= (L.Outline.HasBarrier ? FirstRounds : 1);
  if (L.Rounds < (L.Outline.Counters.empty() ? TreeDepth : FirstRounds))
    return false;
  return spent() - L.StepsBefore > L.Allowance;
}

/// The counters that moved alike in the last two rounds, and by how much.
SmallVector<std::pair<RegionId, Value>> Interpreter::stepsOf(const Loop &L) {
  SmallVector<std::pair<RegionId, Value>> Found;
  for (const VarDecl *Counter : L.Outline.Counters) {
    const Value Address = Current->Addresses.lookup(Counter);
    if (!Address.isLocal() || Counter->getType()->isReferenceType() ||
        unsigned(~Address.Region) >= L.End.Locals || L.Rounds < 2)
      continue;
    auto In = [&](const Flow &Then) {
      return Then.object(Address.Region)
          .read(0, sizeOf(Context, Counter->getType()));
    };
    const Value Step = subtract(In(Now), In(L.Previous));
    if (!Step.IsVague && Step == subtract(In(L.Previous), In(L.Earlier)))
      Found.emplace_back(Address.Region, Step);
  }
  return Found;
}

static void advanceCounters(Flow &Moved, const Flow &From,
                            ArrayRef<std::pair<RegionId, Value>> Counters,
                            const Value &Rounds) {
  for (const auto &[Local, Step] : Counters) {
    const LocalObject::Cell &Start = From.object(Local).cells().front();
    Moved.change(Local).write(0, Start.Size,
                              add(Start.Held, multiply(Step, Rounds)));
  }
}

/// Moves on to the last round that all the running threads make.
bool Interpreter::skipRounds(Loop &L) {
  const std::optional<Binary> Bound =
      L.Test ? asBinary(L.Test->IgnoreParenImpCasts()) : std::nullopt;
  if (L.SkippedAt || L.DoubtfulRounds || L.Outline.HasJump || !Bound ||
      !BinaryOperator::isRelationalOp(Bound->Operator) ||
      L.Test->HasSideEffects(Context) || spent() > HurryAfter)
    return false;
  const auto Counters = stepsOf(L);
  const Flow Start = Now;
  auto AllStay = [&](int64_t Rounds) {
    advanceCounters(Now, Start, Counters, Value::known(Rounds));
    return Facts.both(Start.Running, negate(test(L.Test).Holds)) == Never;
  };
  int64_t Low = 0, High = 1;
  for (; High <= INT32_MAX && !Counters.empty() && AllStay(High); High *= 2)
    Low = High;
  while (High - Low > 1 && High <= INT32_MAX) {
    const int64_t Middle = (Low + High) / 2;
    (AllStay(Middle) ? Low : High) = Middle;
  }
  Now = Start;
  if (Counters.empty() || High > INT32_MAX)
    return false;
  L.SkippedAt = L.Rounds;
  if (Low <= 1)
    return true;
  forgetRounds(L);
  // The test may rest on more than the counters.
  if (AllStay(Low))
    return true;
  Now = Start;
  return false;
}

void Interpreter::abandon(Loop &L) {
  const auto Counters = stepsOf(L);
  const Flow Start = Now;
  forgetRounds(L);
  if (!L.TestVaries && !L.Outline.HasJump)
    advanceCounters(Now, Start, Counters, Value::symbol(freshSymbol()));
}

/// Stands in for rounds that are not run.
void Interpreter::forgetRounds(const Loop &L) {
  const bool IsRegular = !L.TestVaries && !L.Outline.HasBranch;
  const bool MayConverge = Exchanges != L.ExchangesBefore && !L.DoubtfulRounds;
  const uint64_t Salt = freshSymbol();
  // Threads that agree so far are taken to go on agreeing, unless their paths
  // through the loop may differ and they have yet to tell.
  auto Forget = [&](const Value &Old) {
    const bool Differs = !Old.isUniform() && !Old.isKnown();
    if (Old.IsVague || (!Old.isUniform() && MayConverge) ||
        (!IsRegular && !Differs))
      return Value::vague(Old.Region).taintedBy(Old.Tainted);
    Steps += Old.Terms.width();
    return Value::of(zipWith(
                         [=](Term T) {
                           const uint64_t Hash = mix(Salt, T.digest());
                           return T.Data && !T.Number ? Term{0, 0, Hash}
                                                      : Term::symbol(Hash);
                         },
                         Old.Terms))
        .pointingInto(Old.Region)
        .taintedBy(Old.Tainted);
  };
  for (unsigned Index = 0; Index < L.End.Locals; ++Index) {
    const RegionId Local = ~Index;
    const bool IsAssigned = L.Outline.Assigned.contains(
        dyn_cast_or_null<VarDecl>(Locals[Index].Name));
    if (!IsAssigned && Now.shares(Local, L.First))
      continue;
    LocalObject &Object = Now.change(Local);
    Object.forgetRest();
    for (LocalObject::Cell &C : Object.cells())
      if (IsAssigned ||
          !(C.Held == L.First.object(Local).read(C.Offset, C.Size)))
        C.Held = Forget(C.Held);
  }

  if (L.Outline.HasBranch)
    Heap.blurAll();
  for (const Access &Made : llvm::drop_begin(Log.Accesses, L.AccessesBefore))
    if (Made.Kind != AccessKind::Read)
      Heap.blur(Made.Address.Region);
  if (L.Outline.HasBarrier || Log.Syncs.size() > L.SyncsBefore)
    order(L.Whole, L.Outline.HasBarrier ? Sync::WholeBlock : WarpSize);
}

} // namespace cudatidy::device
