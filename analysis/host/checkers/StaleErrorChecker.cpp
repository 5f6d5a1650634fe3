#include "analysis/host/checkers/StaleErrorChecker.h"

namespace cudatidy::host {

using models::Effect;

/// Whether \p Arm prints something and does nothing else.
static bool onlyLogs(const Node *Arm) {
  if (!Arm || Arm->Operands.empty())
    return false;
  if (Arm->Is == Op::Block)
    return llvm::all_of(Arm->Operands, onlyLogs);
  const ir::Function *Callee =
      Arm->Is == Op::Evaluate && (*Arm)[0]->Is == Op::Call
          ? (*Arm)[0]->function()
          : nullptr;
  if (!Callee)
    return false;
  const ir::Description &Known = Callee->description();
  return Known.Api ? Known.Api->Does == Effect::Print : Known.IsStreamOutput;
}

void StaleErrorChecker::noteFailure(Path &P, Value Status, bool IsOnlyLogged) {
  const StatusOrigin From = R->Statuses.lookup(Status);
  auto &[All, LastCleared] = change(P);
  const auto At = llvm::partition_point(
      All, [&](const Pending &Each) { return Each.Born < From.Time; });
  const bool IsListed = At != All.end() && At->Born == From.Time;
  // A failure that is only printed was not expected, and stays a failure.
  if (IsOnlyLogged && IsListed)
    All.erase(At);
  else if (!IsOnlyLogged && !IsListed && From.SetsLastError &&
           From.Time > LastCleared)
    All.insert(At, {{From.Time, nullptr, From.At}, Status});
  keepNewest(*R, All, budget::host::ToleratedFailures,
             "so many failures are tolerated that this one is forgotten");
  for (ToleratedFailure &Each : All)
    Each.IsExpected |= Each.Status == Status && P.Known.number(Status);
}

void StaleErrorChecker::onBranch(Path &P, Value Condition, const Node *Arm) {
  forEachTerm(Condition, [&](Value Part) {
    if (Part->Is == Kind::Status && P.Known.truth(Part) == true)
      noteFailure(P, Part, onlyLogs(Arm));
    return Part->HasStatus;
  });
}

void StaleErrorChecker::afterCall(Path &P, const ApiCall &Call, Value &) {
  const Effect Does = Call.Api.Does;
  if (Call.readsLastError() && Call.At->Node->usage() == ir::Usage::Used)
    for (const ToleratedFailure &Each : stateOf(P).All)
      if (Each.LaterLaunch && Each.mayHoldOn(P) && P.Known.allows(Each.Status))
        R->report(R->Facts.StaleErrors, {Each.At, Each.LaterLaunch, Call.At},
                  Call.At);
  if (Does == Effect::TakeLastError || Does == Effect::Reset)
    clear(P);
}

// A failure that the caller drops is that call's finding.
void StaleErrorChecker::onStatus(Path &P, Value, const Site *At, unsigned) {
  if (hasToleratedFailure(P) && At->Node->usage() == ir::Usage::Dropped)
    llvm::erase_if(change(P).All, [&](const ToleratedFailure &Each) {
      return Each.At->seenFrom(At->depth()) == At;
    });
}

void StaleErrorChecker::onLaunch(Path &P, const LaunchCall &Call) {
  if (hasToleratedFailure(P))
    for (ToleratedFailure &Each : change(P).All)
      if (!Each.LaterLaunch)
        Each.LaterLaunch = Call.At;
}

// If the caller is told of no failure, whoever launches next cannot know.
void StaleErrorChecker::onExit(Path &P, const Exit &How) {
  const ir::Type &Returned = *R->Entry.Defined->Of;
  if (How.EndsProgram || !R->Entry.IsRoot ||
      (Returned.Is != ir::Type::Void &&
       (Returned.Status == models::Library::None ||
        P.Known.truth(P.operand(0)) != false)))
    return;
  for (const ToleratedFailure &Each : stateOf(P).All)
    if (Each.IsExpected && Each.mayHoldOn(P))
      R->report(R->Facts.StaleErrors, {Each.At, nullptr, nullptr}, Each.At);
}

void StaleErrorChecker::join(Path &A, const Path &B, Join &Both) {
  const ToleratedFailures &InA = stateOf(A), &InB = stateOf(B);
  if (&InA == &InB)
    return;
  ToleratedFailures Joined{
      joinPending<ToleratedFailure>(R->T, Both, A, InA.All, B, InB.All,
                                    [](auto &, const auto &) {}),
      std::max(InA.LastCleared, InB.LastCleared)};
  change(A) = std::move(Joined);
}

void StaleErrorChecker::dump(const Path &P, raw_ostream &Out) {
  for (const ToleratedFailure &Each : stateOf(P).All)
    dumpPending(*R, Out, "tolerated the failure at", Each);
}

} // namespace cudatidy::host
