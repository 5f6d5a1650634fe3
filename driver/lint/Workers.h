// Runs tasks side by side, each in a process of its own, so that a crash in one
// loses nothing of the others.

#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <sys/types.h>
#include <vector>

namespace cudatidy::lint {

/// The process must have one thread: a worker is a copy of it.
class Workers {
public:
  /// Gets what the task returned, or why its process died.
  using Done = std::function<void(llvm::Expected<std::string>)>;

  /// Waits for a free worker first.
  void start(llvm::function_ref<std::string()> Task, Done Then);

  /// Returns when every task has ended and been reported.
  void finish();

private:
  struct Running {
    pid_t Process;
    int Pipe;
    Done Then;
    std::string Output;
  };

  void waitForOne();

  std::vector<Running> Busy;
};

} // namespace cudatidy::lint
