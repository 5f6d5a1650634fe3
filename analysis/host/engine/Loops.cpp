// A loop runs round by round for as long as its test is certain and it stays
// cheap. If it goes on after that, its counters are moved ahead by an unknown
// number of rounds and one more round runs, which stands for the last:
//
//   for (i = 0; i < n; ++i)    runs with i = 0, then with i = 1 + k, k >= 0
//
// So the first round, the last round and the step from one round to a later one
// are all seen, and the code after the loop is always reached.

#include "analysis/host/engine/Loops.h"
#include "analysis/Budgets.h"
#include "analysis/host/engine/Expressions.h"
#include "analysis/host/engine/Resources.h"
#include "analysis/host/engine/Statements.h"

namespace cudatidy::host {

void widen(Run &R, size_t FirstChange, Paths &All) {
  Terms &T = R.T;
  llvm::MapVector<Value, Change> Changed;
  for (const Change &Each : llvm::drop_begin(R.Changes, FirstChange))
    if (auto [Entry, IsNew] = Changed.insert({Each.Place, Each});
        !IsNew && Entry->second.Step != Each.Step)
      Entry->second.Step = nullptr;

  for (const auto &[Place, Each] : Changed) {
    const Value Rounds = T.symbol(0), Any = T.symbol(), Positive = T.symbol(1);
    Any->IsBlurred = Positive->IsBlurred = true;
    for (Path &P : All) {
      const Value Held = P.Memory.find(Place);
      if (!Held || Held->HasStatus)
        continue;
      if (Each.Step) {
        const Value Ahead = T.multiply(Each.Step, Rounds);
        // What is known of a sum says nothing of a longer one.
        const std::optional<int64_t> Now = P.Known.number(Held);
        P.Memory.set(Place, Each.IsPointer
                                ? T.offset(Held, Ahead)
                                : T.add(Now ? T.integer(*Now) : Held, Ahead));
      } else if (Each.IsPointer || Held->object()) {
        // Buffers that take turns are all filled after some rounds.
        R.Events.onClobber(P, Held);
      } else if (!P.find(Held) && !Held->isInput()) {
        // A size or a capacity that has become positive stays so.
        P.Memory.set(Place, P.Known.rangeOf(Held).low() > 0 ? Positive : Any);
      }
    }
  }
}

namespace {

class LoopRun {
public:
  LoopRun(Run &R, const Node &Loop)
      : R(R), Loop(Loop), FirstChange(R.Changes.size()), FirstStep(R.Steps) {}

  /// Returns whether each round was run as the program runs it.
  bool repeat(Paths &All);

  /// The paths that have left the loop.
  Paths Done;

private:
  Paths test(Paths &All);
  void leaveIfDone(Paths &All) {
    Paths Left = test(All);
    append(Done, Left);
  }
  void runRound(Paths &All);
  void runLastRound(Paths &All);

  Run &R;
  const Node &Loop;
  const size_t FirstChange, FirstStep;
};

} // namespace

/// Returns the paths that leave.
Paths LoopRun::test(Paths &All) {
  execute(R, Loop.beforeTest(), All);
  if (!Loop.test())
    return {};
  evaluateFully(R, *Loop.test(), All);
  return split(R, All);
}

void LoopRun::runRound(Paths &All) {
  const unsigned Since = R.Loops.back().RoundStarted = R.now();
  execute(R, Loop.body(), All);
  Paths Continued = R.Scopes.land(Since, Jump::Continue);
  Paths Left = R.Scopes.land(Since, Jump::Break);
  append(All, Continued);
  append(Done, Left);
  settle(R, &Loop, All);
  execute(R, Loop.step(), All);
}

void LoopRun::runLastRound(Paths &All) {
  R.note(Shortfall::Approximation,
         "one round stands for the later rounds of this loop", &Loop);
  Paths Now = All;
  leaveIfDone(Now);
  widen(R, FirstChange, All);
  test(All);
  const size_t Before = Done.size();
  runRound(All);
  leaveIfDone(All);
  if (Done.size() > Before || !Loop.test())
    return;
  // What ends the loop was not seen to happen, but it must.
  widen(R, FirstChange, All);
  Paths Left = test(All);
  append(Done, !Left.empty() || !Done.empty() ? Left : All);
}

bool LoopRun::repeat(Paths &All) {
  bool IsExact = true;
  for (unsigned Round = 0;; ++Round) {
    if (Round > 0 &&
        (!IsExact || !Loop.test() || Round == budget::host::Rounds ||
         R.Steps - FirstStep > budget::host::StepsInRounds)) {
      Paths Probe = IsExact && Loop.test() ? All : Paths();
      Paths Left = test(Probe);
      if (!Left.empty() && Probe.empty()) {
        append(Done, Left);
        return true;
      }
      runLastRound(All);
      return false;
    }
    if (Round > 0 || !Loop.has(ir::TestsLast)) {
      Paths Left = test(All);
      IsExact &= Left.empty() || All.empty();
      append(Done, Left);
      if (All.empty() && (Round > 0 || !Done.empty()))
        return IsExact;
    }
    const size_t Before = Done.size();
    runRound(All);
    if (All.empty())
      return IsExact;
    // In a search, each further round would only add one more way to return:
    //   for (int i = 0; i < 100; ++i) if (exists(paths[i])) return strdup(...);
    IsExact &= Done.size() == Before &&
               R.Scopes.returnedSince(R.Loops.back().Started) <
                   budget::host::ReturnsFromLoop;
  }
}

void executeLoop(Run &R, const Node &Loop, Paths &All) {
  const unsigned Started = R.now();
  // `do ... while (0)` is no loop.
  if (Loop.has(ir::TestsLast) && Loop.test() && Loop.test()->constant()) {
    execute(R, Loop.body(), All);
    Paths Left = R.Scopes.land(Started, [](const Jump &Each) {
      return Each.How == Jump::Break || Each.How == Jump::Continue;
    });
    return append(All, Left);
  }
  const SmallVector<Value, 8> Owned = ownedIn(All);
  LoopRun Rounds(R, Loop);
  R.Loops.push_back({R.here(&Loop), Started, Started});
  ++R.RecordsChanges;
  const bool IsExact = Rounds.repeat(All);
  R.Loops.pop_back();
  if (--R.RecordsChanges == 0)
    R.Changes.clear();
  All = std::move(Rounds.Done);
  if (!IsExact)
    settleLoop(R, All, Owned, Started);
}

} // namespace cudatidy::host
