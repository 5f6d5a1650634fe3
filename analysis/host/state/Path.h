// All that the host engine knows at one point of one path.

#pragma once

#include "analysis/symbolic/Assumptions.h"
#include "analysis/symbolic/Object.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace cudatidy::host {

using namespace symbolic;

struct Cell {
  Value Place, Held;
};

/// The places that have been written, with those of one root side by side.
class Cells {
public:
  Value find(Value Place) const;
  void set(Value Place, Value Held);
  ArrayRef<Cell> under(Value Root) const;
  ArrayRef<Cell> all() const { return Sorted; }
  /// Removes and returns the cells under \p Root for which \p Goes holds.
  SmallVector<Cell, 4> take(Value Root,
                            llvm::function_ref<bool(const Cell &)> Goes);
  /// \p Ordered must be in the order of all().
  void assign(std::vector<Cell> Ordered) { Sorted = std::move(Ordered); }

  static bool precedes(Value A, Value B) {
    return std::pair(A->Root->Id, A->Id) < std::pair(B->Root->Id, B->Id);
  }

private:
  std::vector<Cell> Sorted;
};

/// From the most that is known to the least.
enum class Ownership : uint8_t {
  Ours,
  /// Code that cannot be seen has had it, and may or may not have kept it.
  Lent,
  HandedOn,
};

inline Ownership weaker(Ownership A, Ownership B) { return std::max(A, B); }

/// The state of an object, or of an unknown pointer or handle.
struct Resource {
  Value Id;
  Ownership Owner = Ownership::Ours;
  /// The device may be able to reach it, though it is ordinary host memory.
  bool Pinned = false;
  /// It can for certain.
  bool Registered = false;
  /// `new` is running its constructor.
  bool IsBeingBuilt = false;

  const Site *ReleasedAt = nullptr;
  unsigned ReleaseTime = 0;
  /// The condition that it was released, where only some joined paths did so.
  Value ReleasedIf = nullptr;
  Value Bytes = nullptr;
  /// A stream's flags, or a handle's pointer mode. Null if unknown.
  Value Mode = nullptr;
  /// The stream that a handle works on. Null if unknown.
  Value Stream = nullptr;

  /// Whether it is, as far as is known, still for us to release.
  bool isOwned() const {
    return Id->object() && Id->object()->Lives == Storage::Acquired &&
           !ReleasedAt && !IsBeingBuilt && Owner != Ownership::HandedOn;
  }
};

/// What one checker knows on one path. Paths share it until one changes it.
class CheckerState : public llvm::RefCountedBase<CheckerState> {
public:
  virtual ~CheckerState() = default;
};

struct Path {
  /// The operands of the expressions that are being evaluated.
  std::vector<Value> Stack;
  Cells Memory;
  Assumptions Known;
  /// Sorted by age.
  std::vector<Resource> Resources;
  /// The objects whose destructors are due.
  std::vector<Value> Alive;

  /// By the number of the checker. Null or missing until it first changes it.
  SmallVector<llvm::IntrusiveRefCntPtr<CheckerState>, 6> States;
  /// A stream is being captured, so queued work does not run.
  enum class Capture : uint8_t { Off, ToNewGraph, ToGivenGraph };
  Capture Capturing = Capture::Off;

  /// The last `throw` on this path, with the calls that led to it.
  const Site *ThrownAt = nullptr;
  /// A call is known to have failed.
  bool Failing = false;
  /// The program is about to end with a failure.
  bool Doomed = false;
  /// A pointer to a resource has gone since leaks were last looked for.
  bool MayHaveLeaked = false;
  bool Overwrote = false;

  void push(Value V) { Stack.push_back(V); }
  /// The operand with \p Above others above it.
  Value &operand(size_t Above) {
    CUDA_TIDY_ASSERT(Above < Stack.size());
    return Stack[Stack.size() - 1 - Above];
  }
  Value pop();
  SmallVector<Value, 8> pop(size_t Count);

  const Resource *find(Value Id) const;
  Resource *find(Value Id) {
    return const_cast<Resource *>(std::as_const(*this).find(Id));
  }
  Resource &record(Value Id);

  /// False if acquiring \p Id is known to have failed.
  bool mayExist(Value Id) const { return Known.truth(Id) != false; }
};

/// The engine takes all the paths through a piece of code together.
using Paths = std::vector<Path>;

void pushAll(Paths &All, Value V);
void popAll(Paths &All);

/// Runs \p Body once for each group of paths that have the same key.
void forEachGroup(Paths &All, llvm::function_ref<Value(Path &)> KeyOf,
                  llvm::function_ref<void(Value, Paths &)> Body);

/// Moves all of \p From to the end of \p To.
void append(Paths &To, Paths &From);

} // namespace cudatidy::host
