// Values that are faults only if they are used. Good code often reads a slot
// that nobody wrote, or shuffles from an absent lane, and then discards it:
//
//   float next = tile[t + 1];
//   if (t + 1 < count) out[t] = next;
//
// Such a value carries a taint, which leads back to its source.

#pragma once

#include "analysis/device/Fault.h"
#include "analysis/device/engine/Value.h"

namespace cudatidy::device {

/// A node, with the calls that led there.
struct Position {
  const ir::Node *At = nullptr;
  unsigned Caller = 0; ///< An index into Trace::Calls; 0 in the kernel itself.
};

struct TaintSource {
  /// Each kind says what Detail holds for each thread.
  enum Kind : uint8_t {
    UnwrittenMemory, ///< The address of the first unwritten byte.
    AbsentLane,      ///< The lane that was named.
    WrappedNumber,   ///< The true result.
    UndefinedResult, ///< Of how many threads only the first has one.
  } Is;
  Position Where;
  Value Detail;
  /// Nothing at all has been written to the object, so no guard on the thread's
  /// index could have made the read right.
  bool IsObjectUntouched = false;
};

class DeferredFaults {
public:
  /// Taints the threads, of \p Threads, for which \p IsAffected holds.
  template <typename Predicate>
  Taints add(TaintSource New, unsigned Threads, Predicate IsAffected) {
    CUDA_TIDY_ASSERT(Threads <= Stride);
    Taints Marks = Taints::generate(Threads, [&](unsigned Thread) {
      return IsAffected(Thread) ? Taint((All.size() + 1) * Stride + Thread) : 0;
    });
    if (Marks != Taints())
      All.push_back(std::move(New));
    return Marks;
  }

  const TaintSource &sourceOf(Taint Mark) const {
    CUDA_TIDY_ASSERT(Mark >= Stride && Mark / Stride <= All.size());
    return All[Mark / Stride - 1];
  }

  /// The thread in which the tainted value arose.
  static unsigned threadOf(Taint Mark) { return Mark % Stride; }

private:
  static constexpr unsigned Stride = MaxThreadsPerBlock;
  std::vector<TaintSource> All;
};

} // namespace cudatidy::device
