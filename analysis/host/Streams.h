// Knows the work in flight on each stream, and what orders it.

#pragma once

#include "analysis/host/Debts.h"

namespace cudatidy::host {

class Streams {
public:
  Streams(Run &R, Debts &Owed) : R(R), Owed(Owed) {}

  /// The stream that a call names with \p Given, which is null if it has none.
  Value resolve(Value Given) const;

  /// Queues \p Queued, whose Streams holds just its own stream.
  void enqueue(Path &P, Work Queued);
  void recordEvent(Path &P, const ApiCall &Call);
  void waitForEvent(Path &P, Value Stream, Value Event);
  void elapsedTime(Path &P, Value Event, const Site *At);

  /// The host waits. A null \p For stands for the whole device.
  void wait(Path &P, Value For, bool IsEvent, const Site *At);

  /// The host itself touches memory.
  void hostAccess(Path &P, Value Address, bool Writes, const Stmt *Node);
  /// Memory ends with no call that waits for the device.
  void hostRelease(Path &P, Value Root, const Stmt *Node);

  void endProgram(Path &P, const Stmt *Node);

private:
  bool isBlocking(const Path &P, Value Stream) const;
  bool waitsFor(const Path &P, Value Later, Value Earlier) const;
  bool follows(const Path &P, Value Stream, const Work &Earlier) const;
  bool isWhole(const Path &P, const Touch &Used) const;
  bool holds(const Path &P, const Touch &Used, Value Address) const;
  bool collide(const Path &P, const Work &A, const Touch &InA, const Work &B,
               const Touch &InB) const;
  void report(Path &P, Work &Earlier, Hazard Found);

  Run &R;
  Debts &Owed;
};

} // namespace cudatidy::host
