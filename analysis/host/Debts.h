// A launch is owed a read of its launch error and a checked wait.

#pragma once

#include "analysis/host/Memory.h"

namespace cudatidy::host {

class Debts {
public:
  explicit Debts(Run &R) : R(R) {}

  /// \p HasStatus says that the launch returns its error itself.
  void launch(Path &P, const Site *At, unsigned Time, std::string Kernel,
              Value Stream, bool HasStatus);
  void readLastError(Path &P, const Site *At, bool Clears);

  /// The host waits. Events and the legacy stream tie streams together in ways
  /// that one function cannot see, so any wait counts for every launch.
  void wait(Path &P, const Site *At);

  /// A call of the runtime returns the fault of any kernel that has ended.
  void runtimeCall(Path &P, const Site *At);

  /// Code that cannot be seen runs, and may pay.
  void waive(Path &P);

  /// The entry returns or the program ends.
  void end(Path &P, bool HasCaller);
  void finish();

private:
  bool isChecked(const Site *At) {
    return R.Unit.Uses.of(At->Node, At->Function) == Usage::Used;
  }

  Run &R;
  llvm::MapVector<const Site *, LaunchDebt> Ledger;
};

} // namespace cudatidy::host
