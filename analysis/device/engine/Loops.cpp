// A short loop runs to its end. Of a long one, the first rounds and the last
// are run, since that is where faults are. One whose end is unknown runs a few
// rounds, and what it changes then becomes unknown. A probe has a policy of its
// own, since it must see every access that any round can make.

#include "analysis/device/engine/Loops.h"
#include "analysis/device/engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

using budget::device::FirstRounds;
using budget::device::LastRounds;
using budget::device::TreeRounds;

namespace {

/// Runs rounds for as long as the policy, a derived class, admits them.
class LoopRunner {
public:
  LoopRunner(Interpreter &I, const ir::Node &Loop)
      : I(I), R(I.R), Loop(Loop), Summary(R.Code.summaryOf(Loop)),
        End(I.Lifetimes.here()) {}
  virtual ~LoopRunner() = default;

  void run() {
    const llvm::SaveAndRestore Breaks(I.Current->Break, &End);
    const llvm::SaveAndRestore<const ir::Node *> Owner(I.Current->Switch,
                                                       nullptr);
    const llvm::SaveAndRestore Inner(R.LoopAllowance, R.LoopAllowance / 2);
    const llvm::SaveAndRestore Spins(R.IsSpinning, Summary.MaySpin);
    for (bool GoesOn = true; GoesOn; ++Rounds) {
      GoesOn = runRound();
      I.Lifetimes.unwind(End.Cleanups);
      I.Things.release(End.Locals);
    }
    I.Paths.arrive(End);
  }

protected:
  /// Whether the threads that fail the test, \p Stays, are to leave.
  virtual bool heedsTest(const Guards &Stays) = 0;
  /// Whether to run the round. If not, it has stood in for the rest.
  virtual bool admitsRound() = 0;

  Interpreter &I;
  Run &R;
  const ir::Node &Loop;
  const LoopSummary &Summary;
  Target End;
  unsigned Rounds = 0;
  /// The rounds that threads ran only if some unknown allowed it.
  unsigned DoubtfulRounds = 0;
  /// Something in the test differs between threads.
  bool TestVaries = false;

private:
  bool runRound() {
    if (!R.proceed(Loop) || !R.Now.isAlive())
      return false;
    if (Rounds > 0 || !Loop.has(ir::TestsLast))
      test();
    if (!R.Now.isAlive() || !admitsRound())
      return false;
    const llvm::SaveAndRestore Doubtful(
        R.IsRoundDoubtful, R.IsRoundDoubtful || (Rounds && DoubtfulRounds));
    Target Next = I.Lifetimes.here();
    const llvm::SaveAndRestore Continues(I.Current->Continue, &Next);
    I.Control.execute(Loop.body());
    I.Paths.arrive(Next);
    I.Control.execute(Loop.step());
    return true;
  }

  void test() {
    I.Control.execute(Loop.beforeTest());
    if (!Loop.test())
      return;
    const llvm::SaveAndRestore Spins(R.IsSpinning, true);
    const bool SawBefore = std::exchange(R.SawVarying, false);
    const Guards Stays = I.Control.decide(*Loop.test()).Holds;
    TestVaries |= R.SawVarying;
    R.SawVarying |= SawBefore;
    if (heedsTest(Stays))
      I.Lifetimes.leave(negate(Stays), End,
                        {&Loop, false, &Loop == I.Current->LastStatement});
  }
};

/// The policy of a run that looks for faults.
class SampledLoop : public LoopRunner {
public:
  SampledLoop(Interpreter &I, const ir::Node &Loop)
      : LoopRunner(I, Loop),
        Allowance(R.LoopAllowance /
                  (Summary.HasBarrier ? budget::device::ShareWithBarrier
                                      : budget::device::ShareWithoutBarrier)) {}

private:
  /// A local variable, and what each round adds to it.
  using Counter = std::pair<RegionId, Value>;

  bool heedsTest(const Guards &Stays) override;
  bool admitsRound() override;
  bool hasRunEnough() const;
  bool isRingWorthFollowing() const;
  bool isWaitYetToCome() const;
  bool skipToLastRounds();
  void abandon();
  SmallVector<Counter> steadyCounters() const;
  void advance(const Flow &From, ArrayRef<Counter> Counters, const Value &By);
  void havocRounds();
  void havocLocals();

  const uint64_t Allowance;
  const uint64_t StepsBefore = R.spent(), ExchangesBefore = R.Exchanges;
  const uint64_t VaryingTestsBefore = R.VaryingTests;
  const size_t AccessesBefore = R.Log.Accesses.size();
  const size_t SyncsBefore = R.Log.Syncs.size();
  /// The local objects at the start of the first round, and of the last two.
  const Flow First = R.Now;
  Flow Earlier, Previous;
  std::optional<unsigned> SkippedAt;
  /// The test has rested on an unknown.
  bool IsTestOpen = false;
};

/// The policy of a probe: the first round, and then rounds in which whatever
/// has changed is vague, until nothing more changes.
class ProbedLoop : public LoopRunner {
public:
  using LoopRunner::LoopRunner;

private:
  // A count is no flag that turns an access off, so the loop is entered:
  //   for (int k = 0; k < n; ++k) sum += in[k];
  bool heedsTest(const Guards &Stays) override {
    return Rounds > 0 || Stays == Never;
  }
  bool admitsRound() override;
  bool widen(LocalObject &Object, const LocalObject &Before) const;

  Flow Previous;
};

} // namespace

bool SampledLoop::heedsTest(const Guards &Stays) {
  IsTestOpen |= !isDecided(Stays);
  // Code around a loop with a barrier counts on its running at all:
  //   tile[t] = 0;
  //   for (int k = 0; k < n; ++k) { __syncthreads(); ... }
  //   out[t] = tile[t + 1];
  const Guard Here = R.Now.Running[0];
  if (Rounds > 0 || !Summary.HasBarrier || !Stays.isUniform() ||
      !R.Facts.isPossible(R.Facts.both(Here, Stays[0])))
    return true;
  if (!isDecided(Stays[0]))
    R.Lost.veto(Loop, "a loop with a barrier is taken to run at least once");
  R.Facts.assume(R.Facts.either(negate(Here), Stays[0]));
  return false;
}

bool SampledLoop::admitsRound() {
  const Guards &Before = Rounds ? Previous.Running : First.Running;
  DoubtfulRounds +=
      R.Now.Running != Before &&
      zipWith([](Guard G, Guard Old) { return G != Old && G != Never; },
              R.Now.Running, Before) != false;
  if (hasRunEnough() && !skipToLastRounds()) {
    abandon();
    return false;
  }
  Earlier = std::exchange(Previous, R.Now);
  return true;
}

// A ring of stages shows a wrong count or parity only when it wraps:
//   for (int k = 0; k < tiles; ++k) wait(full[k % 4], k / 4 % 2);
bool SampledLoop::isRingWorthFollowing() const {
  const auto Since = llvm::drop_begin(R.Log.Syncs, SyncsBefore);
  return Summary.HasSignal && DoubtfulRounds <= budget::device::SignalRounds &&
         R.spent() - StepsBefore <= Allowance &&
         llvm::any_of(Since, std::mem_fn(&Sync::isSignal)) &&
         llvm::none_of(Since, std::mem_fn(&Sync::HidesSignals));
}

// A short loop may wait in only one of its rounds, and to leave that one out
// would hide all races around it:
//   for (int k = 0; k < 4; ++k) { if (k == 3) __syncthreads(); ... }
bool SampledLoop::isWaitYetToCome() const {
  return Summary.WaitsInSomeRounds && !DoubtfulRounds && !IsTestOpen &&
         !R.Given.isSearch() && Rounds < budget::device::SignalRounds &&
         llvm::none_of(
             llvm::drop_begin(R.Log.Syncs, SyncsBefore),
             [](const Sync &Made) {
               return Made.holdsBlock() || Made.Is == Sync::Drain;
             });
}

bool SampledLoop::hasRunEnough() const {
  if (SkippedAt)
    return Rounds > *SkippedAt + LastRounds;
  if (isWaitYetToCome())
    return false;
  // Whatever jumps out earlier, the test may still split the block at the end:
  //   for (int i = t; i < 1000; i += 256) { if (*stop) break; __syncthreads();
  //   }
  const bool MayPart = Summary.HasBarrier && TestVaries && !IsTestOpen;
  if (DoubtfulRounds > (MayPart ? TreeRounds : FirstRounds) &&
      !isRingWorthFollowing())
    return true;
  // Only its second round takes a thread to another's element here:
  //   if (t == 0) for (int k = 0; k < 64; ++k) sum += partial[k];
  if (R.spent() > R.HurryAfter)
    return Rounds >=
           (Summary.HasBarrier || Summary.HasCopyWait ||
                    R.spent() - StepsBefore < budget::device::StepsOfCheapRound
                ? FirstRounds
                : 1);
  // A tree reduction has no counter to skip by, and must get to its end:
  //   for (int half = 512; half > 0; half /= 2)
  if (Rounds < (Summary.Counters.empty() ? TreeRounds : FirstRounds))
    return false;
  // The last rounds of a loop with a jump cannot be skipped to.
  if (Summary.HasJump && R.Given.isSearch() &&
      Rounds < FirstRounds + LastRounds)
    return false;
  return R.spent() - StepsBefore > Allowance;
}

/// The counters that moved alike in the last two rounds.
SmallVector<SampledLoop::Counter> SampledLoop::steadyCounters() const {
  SmallVector<Counter> Found;
  for (const ir::Variable *Named : Summary.Counters) {
    if (!Named->isInFrame() || Named->IsAlias || Rounds < 2)
      continue;
    const std::optional<Value> &Address = I.Current->Addresses[Named->Index];
    if (!Address || !Address->isLocal() ||
        unsigned(~Address->Region) >= End.Locals)
      continue;
    auto In = [&](const Flow &Then) {
      return Then.object(Address->Region).read(0, Slot(*Named->Of).Size);
    };
    const Value Step = subtract(In(R.Now), In(Previous));
    if (!Step.IsVague && Step == subtract(In(Previous), In(Earlier)))
      Found.emplace_back(Address->Region, Step);
  }
  return Found;
}

/// Sets \p Counters to what they are \p By rounds after \p From.
void SampledLoop::advance(const Flow &From, ArrayRef<Counter> Counters,
                          const Value &By) {
  for (const auto &[Local, Step] : Counters) {
    const LocalObject::Cell &Start = From.object(Local).cells().front();
    R.Now.change(Local).write(0, Start.Size,
                              add(Start.Held, multiply(Step, By)));
  }
}

/// Moves on to the last round that all the running threads make.
bool SampledLoop::skipToLastRounds() {
  const ir::Node *Test = Loop.test();
  if (SkippedAt || DoubtfulRounds || Summary.HasJump || !Test ||
      Test->Is != ir::Op::Compare || symbolic::isEquality(Test->predicate()) ||
      Loop.beforeTest() || ir::hasSideEffects(*Test) ||
      R.spent() > R.HurryAfter)
    return false;
  const SmallVector<Counter> Counters = steadyCounters();
  if (Counters.empty())
    return false;
  const Flow Start = R.Now;
  auto AllStay = [&](int64_t More) {
    advance(Start, Counters, Value::known(More));
    return R.Facts.both(Start.Running, negate(I.Control.decide(*Test).Holds)) ==
           Never;
  };
  int64_t Low = 0, High = 1;
  for (; High <= INT32_MAX && AllStay(High); High *= 2)
    Low = High;
  while (High - Low > 1 && High <= INT32_MAX) {
    const int64_t Middle = (Low + High) / 2;
    (AllStay(Middle) ? Low : High) = Middle;
  }
  R.Now = Start;
  if (High > INT32_MAX)
    return false;
  SkippedAt = Rounds;
  if (Low <= 1)
    return true;
  havocRounds();
  // The test may rest on more than the counters.
  if (AllStay(Low)) {
    R.Lost.approximation(Loop, "only the first and last rounds are run");
    return true;
  }
  R.Now = Start;
  return false;
}

void SampledLoop::abandon() {
  R.Lost.approximation(Loop, "only the first rounds are run");
  if (TestVaries && !IsTestOpen)
    for (const Access &Made : llvm::drop_begin(R.Log.Accesses, AccessesBefore))
      R.Log.CutShort.insert(Made.Address.Region);
  const SmallVector<Counter> Counters = steadyCounters();
  const Flow Start = R.Now;
  havocRounds();
  if (!TestVaries && !Summary.HasJump)
    advance(Start, Counters, Value::symbol(R.freshSymbol()));
}

/// Stands in for rounds that are not run.
void SampledLoop::havocRounds() {
  havocLocals();
  Memory &Contents = I.Things.memory();
  if (Summary.HasBranch)
    Contents.havocAll(Summary.MayInitialize);
  for (const Access &Made : llvm::drop_begin(R.Log.Accesses, AccessesBefore))
    if (Made.Kind != AccessKind::Read)
      Contents.havoc(Made.Address.Region, Summary.MayInitialize);
  if (Summary.HasBarrier || R.Log.Syncs.size() > SyncsBefore)
    I.Order.presumeRounds(Loop, Summary);
}

void SampledLoop::havocLocals() {
  // Threads that agree so far are taken to go on agreeing, unless their paths
  // through the loop may differ and they have yet to tell:
  //   for (int k = 0; k < n; ++k) if (k == t + 9) found = 1;
  const bool IsRegular = !TestVaries && (!Summary.HasBranch ||
                                         R.VaryingTests == VaryingTestsBefore);
  // Threads that differ so far may come to agree, if they exchange values:
  //   for (int step = 16; step; step /= 2) x += __shfl_xor_sync(~0u, x, step);
  const bool MayConverge = R.Exchanges != ExchangesBefore && !DoubtfulRounds;
  const uint64_t Salt = R.freshSymbol();
  auto Rehash = [=](Term T) {
    const uint64_t Hash = mix(Salt, T.digest());
    return T.Data && !T.Number ? Term{0, 0, Hash} : Term::symbol(Hash);
  };
  auto Havoc = [&](const Value &Old) {
    const bool Differs = !Old.isUniform() && !Old.isKnown();
    if (Old.IsVague || (!Old.isUniform() && MayConverge) ||
        (!IsRegular && !Differs))
      return Value::vague(Old.Region).taintedBy(Old.Tainted);
    R.Steps += Old.Terms.width();
    return Value::of(zipWith(Rehash, Old.Terms))
        .pointingInto(Old.Region)
        .taintedBy(Old.Tainted);
  };
  for (unsigned Index = 0; Index < End.Locals; ++Index) {
    const RegionId Local = ~Index;
    const bool IsAssigned =
        Summary.Assigned.contains(I.Things.local(Local)->Name);
    if (!IsAssigned && R.Now.shares(Local, First))
      continue;
    LocalObject &Object = R.Now.change(Local);
    Object.forgetRest();
    I.Things.notePossibleWrite(Local);
    for (LocalObject::Cell &C : Object.cells())
      if (IsAssigned || !(C.Held == First.object(Local).read(C.Offset, C.Size)))
        C.Held = Havoc(C.Held);
  }
}

/// Makes vague what differs from \p Before, and tells whether that is news.
bool ProbedLoop::widen(LocalObject &Object, const LocalObject &Before) const {
  bool IsNew = !(Object.rest() == Before.rest()) && Before.rest() &&
               !Before.rest()->IsVague;
  for (const LocalObject::Cell &Old : Before.cells())
    IsNew |= !Old.Held.IsVague && Object.cells().empty();
  for (LocalObject::Cell &C : Object.cells()) {
    const Value Old = Before.read(C.Offset, C.Size);
    if (C.Held == Old)
      continue;
    // What no round has set before is not read before this one sets it.
    const bool WasSet = Before.has(C.Offset, C.Size);
    C.Held = Value::vague(!WasSet || C.Held.Region == Old.Region ? C.Held.Region
                                                                 : 0);
    IsNew |= !Old.IsVague || Old.Region != C.Held.Region;
  }
  return IsNew;
}

bool ProbedLoop::admitsRound() {
  bool IsNew = Rounds < 2;
  for (unsigned Index = 0; Rounds > 0 && Index < End.Locals; ++Index)
    if (!R.Now.shares(~Index, Previous))
      IsNew |= widen(R.Now.change(~Index), Previous.object(~Index));
  if (IsNew && Rounds >= budget::device::ProbeRounds)
    R.stop(Loop, "the values in this loop do not settle");
  Previous = R.Now;
  return IsNew && R.Now.isAlive();
}

void executeLoop(Interpreter &I, const ir::Node &Loop) {
  if (I.R.Given.isProbe())
    ProbedLoop(I, Loop).run();
  else
    SampledLoop(I, Loop).run();
}

} // namespace cudatidy::device
