// Lets a run that is told to stop report what it has found.

#pragma once

namespace cudatidy::lint {

/// While one lives, SIGINT, SIGTERM and SIGHUP only make isInterrupted() true.
class InterruptionGuard {
public:
  InterruptionGuard();
  InterruptionGuard(const InterruptionGuard &) = delete;
  ~InterruptionGuard() { release(); }

  /// Lets those signals end the process again, as a worker needs.
  static void release();
};

bool isInterrupted();

} // namespace cudatidy::lint
