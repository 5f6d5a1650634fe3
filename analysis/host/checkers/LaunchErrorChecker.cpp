#include "analysis/host/checkers/LaunchErrorChecker.h"
#include "analysis/host/engine/Tensors.h"

namespace cudatidy::host {

using ir::Usage;

void LaunchErrorChecker::onLaunch(Path &P, const LaunchCall &Call) {
  LaunchDebt &Debt = Ledger[Call.At];
  Debt.Launch = Call.At;
  Debt.Kernel = Call.Kernel ? Call.Kernel->Name : "";
  Debt.ErrorRead |= Call.HasStatus;
  Debt.AfterFailure |= Failures.hasToleratedFailure(P);
  // A captured launch does not run, and its error ends the capture.
  if (P.Capturing != Path::Capture::Off)
    return;
  std::vector<OpenLaunch> &Open = change(P);
  llvm::erase_if(Open,
                 [&](const OpenLaunch &Each) { return Each.At == Call.At; });
  Open.push_back({{Call.Time, nullptr, Call.At}, Call.Stream});
  Open.back().IsOnTensors =
      llvm::any_of(Call.Scalars,
                   [](const LaunchPart *Each) { return tensorAt(Each->Held); });
  keepNewest(*R, Open, budget::host::OpenLaunches,
             "so many launches are unchecked that this one is forgotten");
}

void LaunchErrorChecker::readLastError(Path &P, const Site *At, bool Clears) {
  const Usage How = At->Node->usage();
  for (OpenLaunch &Each : change(P)) {
    LaunchDebt &Debt = Ledger[Each.At];
    if (Each.ErrorTaken || !Each.mayHoldOn(P))
      continue;
    if (!Each.Finished && !Debt.EarlyRead && How != Usage::Voided)
      Debt.EarlyRead = At;
    Debt.ErrorRead |= How == Usage::Used;
    if (How != Usage::Used && Clears && !P.Failing) {
      Debt.Cleared = At;
      R->Facts.Statuses[At->Node].Launch = Each.At;
    }
    Each.ErrorTaken = Clears;
  }
}

void LaunchErrorChecker::afterCall(Path &P, const ApiCall &Call, Value &) {
  if (stateOf(P).empty() || !Call.givesStatus())
    return;
  if (Call.readsLastError())
    readLastError(P, Call.At, Call.Api.Does == models::Effect::TakeLastError);
  // A call of the runtime returns the fault of any kernel that has ended.
  if (Call.At->Node->usage() == Usage::Used)
    llvm::erase_if(change(P), [&](const OpenLaunch &Each) {
      Ledger[Each.At].Checked |= Each.Finished;
      return Each.Finished && Each.ErrorTaken;
    });
}

// Events and the legacy stream tie streams together in ways that one function
// cannot see, so any wait counts for every launch.
void LaunchErrorChecker::onWait(Path &P, const Wait &Waited) {
  if (!stateOf(P).empty())
    for (OpenLaunch &Each : change(P))
      if (!std::exchange(Each.Finished, true) && !Ledger[Each.At].Waited)
        Ledger[Each.At].Waited = Waited.At;
}

void LaunchErrorChecker::onUnseenCode(Path &P, const ir::Function *) {
  for (const OpenLaunch &Each : stateOf(P)) {
    R->note(Shortfall::Veto, "code out of sight may check this launch",
            Each.At->Node);
    Ledger[Each.At].Waived = true;
  }
}

/// Whether the caller gave the stream, or can get at it.
static bool isCallersStream(const Path &P, Value Stream) {
  const Resource *State = P.find(Stream);
  return !Stream->integer() && (!Stream->object() || State) &&
         !(State && State->ReleasedAt);
}

void LaunchErrorChecker::onExit(Path &P, const Exit &How) {
  if (!P.Failing && !P.Doomed)
    for (const OpenLaunch &Each : stateOf(P)) {
      LaunchDebt &Debt = Ledger[Each.At];
      Debt.ReachesEnd |= Each.mayHoldOn(P);
      // PyTorch waits for an operator's work, but does not read its error.
      Debt.Waived |= !How.EndsProgram &&
                     (Each.IsOnTensors ? Each.ErrorTaken
                                       : isCallersStream(P, Each.Stream));
    }
  // A destructor that is run after this pays nothing.
  if (!stateOf(P).empty())
    change(P).clear();
}

void LaunchErrorChecker::endEntry(bool IsFinished) {
  if (!IsFinished || R->LacksCode)
    return;
  for (auto &[At, Debt] : Ledger) {
    // An error elsewhere may have taken away the caller that pays.
    Debt.ReachesEnd &= R->Entry.IsRoot && !R->Entry.MayLackCallers;
    R->Facts.Debts.push_back(std::move(Debt));
  }
}

void LaunchErrorChecker::join(Path &A, const Path &B, Join &Both) {
  if (stateOf(A).empty() && stateOf(B).empty())
    return;
  std::vector<OpenLaunch> Joined =
      joinPending<OpenLaunch>(R->T, Both, A, stateOf(A), B, stateOf(B),
                              [](OpenLaunch &X, const OpenLaunch &Y) {
                                X.ErrorTaken |= Y.ErrorTaken;
                                X.Finished |= Y.Finished;
                              });
  change(A) = std::move(Joined);
}

void LaunchErrorChecker::dump(const Path &P, raw_ostream &Out) {
  for (const OpenLaunch &Each : stateOf(P))
    dumpPending(*R, Out,
                Each.ErrorTaken ? "owes a checked wait to the launch at"
                                : "owes a read of the error to the launch at",
                Each);
}

} // namespace cudatidy::host
