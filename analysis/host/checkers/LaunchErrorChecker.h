// A launch is owed two things: a read of its launch error, and a checked call
// that waits for the kernel. This finds out which of them each launch gets.

#pragma once

#include "analysis/host/checkers/StaleErrorChecker.h"

namespace cudatidy::host {

struct OpenLaunch : Pending {
  Value Stream = nullptr;
  bool ErrorTaken = false;
  bool Finished = false;
  bool IsOnTensors = false;
};

class LaunchErrorChecker : public CheckerWith<std::vector<OpenLaunch>> {
public:
  explicit LaunchErrorChecker(const StaleErrorChecker &Failures)
      : Failures(Failures) {}

  bool hasOpenLaunchBefore(const Path &P, unsigned Time) const {
    return !stateOf(P).empty() && stateOf(P).front().Born < Time;
  }

  void beginEntry() override { Ledger.clear(); }
  void endEntry(bool IsFinished) override;
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void afterCall(Path &P, const ApiCall &Call, Value &Result) override;
  void onWait(Path &P, const Wait &Waited) override;
  void onUnseenCode(Path &P, const ir::Function *Callee) override;
  void onExit(Path &P, const Exit &How) override;
  void join(Path &A, const Path &B, Join &Both) override;
  void dump(const Path &P, raw_ostream &Out) override;

private:
  void readLastError(Path &P, const Site *At, bool Clears);

  const StaleErrorChecker &Failures;
  llvm::MapVector<const Site *, LaunchDebt> Ledger;
};

} // namespace cudatidy::host
