// Finds a failure that the program tolerates but does not clear, so that it is
// still the runtime's last error when a later launch is checked.

#pragma once

#include "analysis/host/checkers/Pending.h"

namespace cudatidy::host {

struct ToleratedFailure : Pending {
  Value Status = nullptr;
  const Site *LaterLaunch = nullptr;
  /// The program tests for this very error.
  bool IsExpected = false;
};

struct ToleratedFailures {
  std::vector<ToleratedFailure> All;
  /// The time at which the last error was last cleared.
  unsigned LastCleared = 0;
};

class StaleErrorChecker : public CheckerWith<ToleratedFailures> {
public:
  bool hasToleratedFailure(const Path &P) const {
    return !stateOf(P).All.empty();
  }

  void onBranch(Path &P, Value Condition, const Node *Arm) override;
  void afterCall(Path &P, const ApiCall &Call, Value &Result) override;
  void onStatus(Path &P, Value Status, const Site *At, unsigned Time) override;
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void onUnseenCode(Path &P, const ir::Function *) override { clear(P); }
  void onExit(Path &P, const Exit &How) override;
  void join(Path &A, const Path &B, Join &Both) override;
  void dump(const Path &P, raw_ostream &Out) override;

private:
  void noteFailure(Path &P, Value Status, bool IsOnlyLogged);
  void clear(Path &P) { change(P) = {{}, R->now()}; }
};

} // namespace cudatidy::host
