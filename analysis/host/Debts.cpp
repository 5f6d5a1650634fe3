#include "analysis/host/Debts.h"

namespace cudatidy::host {

/// A path follows at most so many launches. An older one is taken as paid.
constexpr size_t MaxOpenLaunches = 64;

void Debts::launch(Path &P, const Site *At, unsigned Time, std::string Kernel,
                   Value Stream, bool HasStatus) {
  LaunchDebt &Debt = Ledger[At];
  Debt.Launch = At;
  Debt.Kernel = std::move(Kernel);
  Debt.ErrorRead |= HasStatus;
  Debt.AfterFailure |= !P.Tolerated.empty();
  // A captured launch does not run, and its error ends the capture.
  if (P.Capturing != Path::Capture::Off)
    return;
  llvm::erase_if(P.Launches,
                 [&](const OpenLaunch &Each) { return Each.At == At; });
  P.Launches.push_back({{Time, nullptr, At}, Stream});
  keepNewest(P.Launches, MaxOpenLaunches);
}

void Debts::readLastError(Path &P, const Site *At, bool Clears) {
  const Usage How = R.Unit.Uses.of(At->Node, At->Function);
  for (OpenLaunch &Each : P.Launches) {
    LaunchDebt &Debt = Ledger[Each.At];
    if (Each.ErrorTaken || !P.allows(Each))
      continue;
    if (!Each.Finished && !Debt.EarlyRead && How != Usage::Voided)
      Debt.EarlyRead = At;
    Debt.ErrorRead |= How == Usage::Used;
    if (How != Usage::Used && Clears && !P.Failing) {
      Debt.Cleared = At;
      R.Facts.Statuses[At->Node].Launch = Each.At;
    }
    Each.ErrorTaken = Clears;
  }
}

void Debts::wait(Path &P, const Site *At) {
  for (OpenLaunch &Each : P.Launches)
    if (!std::exchange(Each.Finished, true) && !Ledger[Each.At].Waited)
      Ledger[Each.At].Waited = At;
}

void Debts::runtimeCall(Path &P, const Site *At) {
  if (P.Launches.empty() || !isChecked(At))
    return;
  llvm::erase_if(P.Launches, [&](const OpenLaunch &Each) {
    Ledger[Each.At].Checked |= Each.Finished;
    return Each.Finished && Each.ErrorTaken;
  });
}

void Debts::waive(Path &P) {
  for (const OpenLaunch &Each : P.Launches)
    Ledger[Each.At].Waived = true;
}

/// Whether the caller gave the stream, or can get at it.
static bool isCallersStream(const Path &P, Value Stream) {
  return !Stream->integer() && (!Stream->object() || P.find(Stream));
}

void Debts::end(Path &P, bool HasCaller) {
  if (P.Failing || P.Doomed)
    return;
  for (const OpenLaunch &Each : P.Launches) {
    LaunchDebt &Debt = Ledger[Each.At];
    Debt.ReachesEnd |= P.allows(Each);
    const Resource *State = P.find(Each.Stream);
    Debt.Waived |= HasCaller && isCallersStream(P, Each.Stream) &&
                   !(State && State->ReleasedAt);
  }
}

void Debts::finish() {
  if (R.LacksCode)
    return;
  // An error elsewhere may have taken away the caller that pays.
  const bool MayLackCaller =
      R.Unit.Code.mayLackCallers(R.Frames.front().Function);
  for (auto &[At, Debt] : Ledger) {
    Debt.ReachesEnd &= R.IsRoot && !MayLackCaller;
    R.Facts.Debts.push_back(std::move(Debt));
  }
}

} // namespace cudatidy::host
