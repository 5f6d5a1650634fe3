// Follows each status to where it is read, and the runtime's last error.

#pragma once

#include "analysis/host/Run.h"

namespace cudatidy::host {

class Statuses {
public:
  explicit Statuses(Run &R) : R(R) {}

  /// The call at \p At gives \p Status, a term of Kind::Status. \p Product is
  /// what the call made or wrote.
  void produce(Path &P, Value Status, const Site *At, unsigned Time,
               const api::Function &Api, Value Product = nullptr);

  /// The same for a function of the user's that returns a status of \p Of.
  void forward(Path &P, Value Status, const Site *At, unsigned Time,
               api::Library Of);

  /// Something looks at each status in \p V.
  void read(Path &P, Value V);

  /// A branch has tested \p Condition. \p OnlyLogs says that the branch taken
  /// does nothing but print.
  void tested(Path &P, Value Condition, bool OnlyLogs);

  /// \p New is about to replace what \p Place holds.
  void store(Path &P, Value Place, Value New, const Stmt *Node);

  /// \p Node needs \p V to have been made, and written unless it \p Writes it.
  void relyOn(Path &P, Value V, const Stmt *Node, bool Writes);

  /// A launch may fail, and relies on what its kernel may find in symbols.
  void launch(Path &P, const Site *At);

  /// The value of the last error, which the call \p At reads.
  Value lastError(Path &P, const Site *At, Value Unknown, bool Clears);

  /// Code that cannot be seen runs, and may read what is stored for it.
  void forget(Path &P, bool ReadsLastError);
  void clearLastError(Path &P);

  /// The entry returns or the program ends. \p ReportsSuccess says that a
  /// caller goes on, and is told of no failure.
  void end(Path &P, bool ReportsSuccess);

private:
  void expectRead(Path &P, UnreadStatus New);
  void noteError(Path &P, Value Error);
  StatusFate &fateOf(const Site *At) { return R.Facts.Statuses[At->Node]; }

  struct Origin {
    const Site *At;
    unsigned Time;
    bool SetsLastError, IsQuery;
  };

  Run &R;
  llvm::DenseMap<Value, Origin> Origins;
};

} // namespace cudatidy::host
