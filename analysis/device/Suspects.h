// Values that are faults only if they are used. Good code often reads a slot
// that nobody wrote, or shuffles from an absent lane, and then discards it.

#pragma once

#include "analysis/device/Trace.h"

namespace cudatidy::device {

class Suspects {
public:
  struct Suspect {
    FaultKind Kind;
    Place Where;
    /// For each thread: the address read, the lane named or the true result.
    Value Detail;
    /// No guard on the thread's index could have made it right.
    bool IsHopeless = false;
  };

  /// Taints the threads, of \p Threads, for which \p IsAffected holds.
  template <typename Predicate>
  Taints add(Suspect New, unsigned Threads, Predicate IsAffected) {
    Taints Marks = Taints::generate(Threads, [&](unsigned Thread) {
      return IsAffected(Thread) ? Taint((All.size() + 1) * Stride + Thread) : 0;
    });
    if (Marks != Taints())
      All.push_back(std::move(New));
    return Marks;
  }

  const Suspect &causeOf(Taint Mark) const { return All[Mark / Stride - 1]; }

  /// The thread in which the tainted value arose.
  static unsigned threadOf(Taint Mark) { return Mark % Stride; }

private:
  static constexpr unsigned Stride = 1024;
  std::vector<Suspect> All;
};

} // namespace cudatidy::device
