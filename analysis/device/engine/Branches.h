// Lets threads part at branches and jumps, and meet again.

#pragma once

#include "analysis/device/engine/Objects.h"

namespace cudatidy::device {

/// A place to which threads jump, and those that wait there.
struct Target {
  /// How many local objects are alive there, and how many of them need their
  /// destructors run.
  unsigned Locals = 0, Cleanups = 0;
  Flow Waiting;
  /// Its number for Parting::Until, once threads have parted for it.
  unsigned Number = 0;
};

/// Why some threads leave the others. See Parting.
struct Departure {
  const ir::Node *At;
  bool IsExit = false, IsIdle = false;
};

class Branches {
public:
  Branches(Run &R, const Objects &Things) : R(R), Things(Things) {}

  /// Runs each arm for the threads that may take it, and joins them.
  void branch(const Condition &Test, Departure Why,
              llvm::function_ref<void()> Then, llvm::function_ref<void()> Else);

  /// Runs \p Body, which changes no local object, where \p Holds.
  void narrow(const Guards &Holds, llvm::function_ref<void()> Body);

  /// Sends the threads for which \p Test holds to wait at \p To.
  void jumpIf(const Guards &Test, Target &To, Departure Why);

  /// The threads that wait at \p At join the running ones.
  void arrive(Target &At);

private:
  void reunite(unsigned Number);

  Run &R;
  const Objects &Things;
  unsigned Numbers = 0;
};

} // namespace cudatidy::device
