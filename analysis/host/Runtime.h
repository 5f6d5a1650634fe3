// Does on one path what a call of the API, a launch or an access by the host
// does, by telling each part of the engine about it.

#pragma once

#include "analysis/host/Buffers.h"
#include "analysis/host/LaunchRecorder.h"
#include "analysis/host/Lifetimes.h"
#include "analysis/host/Statuses.h"
#include "analysis/host/Streams.h"

namespace cudatidy::host {

class Runtime {
public:
  Runtime(Run &R, Memory &Mem)
      : Lives(R, Mem), Results(R), Owed(R), Queues(R, Owed), Spaces(R), R(R),
        Mem(Mem), Recorder(R, Mem) {}

  /// What a call makes that is the same on every path.
  struct Outcome {
    /// The status, else the value that the call returns.
    Value Result = nullptr;
    Value Acquired = nullptr;
  };
  Outcome prepare(const ApiCall &Call);

  /// Returns the call's result on \p P.
  Value call(Path &P, const ApiCall &Call, const Outcome &Made);
  void launch(Path &P, LaunchCall Call);

  /// The three axes of the `dim3` at \p Address.
  std::array<Value, 3> shapeAt(const Path &P, Value Address, QualType Type);

  /// The host reads or writes memory.
  void access(Path &P, Value Address, bool Writes, const Stmt *Node);

  /// Something may have written all that \p V leads to.
  void markFilled(Path &P, Value V);

  /// Code that cannot be seen runs, and may wait or read errors.
  void unseenCode(Path &P, const FunctionDecl *Callee);

  /// The entry returns, or the program ends.
  void end(Path &P, const Stmt *Node, bool EndsProgram, bool Unwound);

  Lifetimes Lives;
  Statuses Results;
  Debts Owed;
  Streams Queues;
  Buffers Spaces;

private:
  void useArguments(Path &P, const ApiCall &Call);
  Value acquire(Path &P, const ApiCall &Call, const Outcome &Made);
  void release(Path &P, const ApiCall &Call);
  void transfer(Path &P, const ApiCall &Call);
  void readBuffer(Path &P, const ApiCall &Call, Value Address);
  void writeBuffer(Path &P, const ApiCall &Call, Value Address);
  void order(Path &P, const ApiCall &Call);
  void configure(Path &P, const ApiCall &Call);
  void launchThroughApi(Path &P, const ApiCall &Call);
  Value streamOf(const Path &P, const ApiCall &Call);

  Run &R;
  Memory &Mem;
  LaunchRecorder Recorder;
  /// The time of the last call that read a buffer with contents, on any path.
  unsigned FilledAt = 0;
};

} // namespace cudatidy::host
