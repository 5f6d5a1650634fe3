// Follows each status to where it is read, and keeps the runtime's last error,
// through which a status can be read too.

#pragma once

#include "analysis/host/checkers/LaunchErrorChecker.h"

namespace cudatidy::host {

struct UnreadStatus : Pending {
  Value Status = nullptr;
  /// What the call made or wrote, or null.
  Value Product = nullptr;
  /// A failure of the call is still the last error.
  bool IsRuntime = false;
  bool IsDropped = false;
  /// It is stored where other functions can read it.
  bool IsKept = false;
  const Site *Overwritten = nullptr;
};

struct StatusState {
  std::vector<UnreadStatus> Unread;
  /// Null while no call of the runtime can have failed.
  Value LastError = nullptr;
};

class StatusChecker : public CheckerWith<StatusState> {
public:
  StatusChecker(const StaleErrorChecker &Failures,
                const LaunchErrorChecker &Launches)
      : Failures(Failures), Launches(Launches) {}

  void beforeCall(Path &P, const ApiCall &Call) override;
  void afterCall(Path &P, const ApiCall &Call, Value &Result) override;
  void onStatus(Path &P, Value Status, const Site *At, unsigned Time) override;
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void beforeUnseenCall(Path &P, const Call &Made,
                        ArrayRef<Value> Operands) override;
  void onUnseenCode(Path &P, const ir::Function *Callee) override;
  void onAccess(Path &P, Value Address, bool Writes, const Node *At) override {
    relyOn(P, Address, At, Writes);
  }
  void onStore(Path &P, Value Place, Value New, const Node *At) override;
  void onInspect(Path &P, Value V) override;
  void onExit(Path &P, const Exit &How) override;
  void join(Path &A, const Path &B, Join &Both) override;
  void dump(const Path &P, raw_ostream &Out) override;

private:
  void expectRead(Path &P, UnreadStatus New);
  /// \p At needs \p V to have been made, and written unless it \p Writes it.
  void relyOn(const Path &P, Value V, const Node *At, bool Writes);
  void noteError(Path &P, Value Error, unsigned Time);
  Value readLastError(Path &P, const ApiCall &Call, Value Unknown);
  StatusFate &fateOf(const Site *At) { return R->Facts.Statuses[At->Node]; }

  const StaleErrorChecker &Failures;
  const LaunchErrorChecker &Launches;
};

} // namespace cudatidy::host
