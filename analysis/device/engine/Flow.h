// The threads that are at one place in the code, and their local objects.

#pragma once

#include "analysis/device/engine/Conditions.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudatidy::device {

/// A variable or temporary of which each thread has its own.
class LocalObject : public llvm::RefCountedBase<LocalObject> {
public:
  struct Cell {
    int64_t Offset, Size;
    Value Held;
  };

  Value read(int64_t Offset, int64_t Size) const;
  /// Whether any of these bytes is initialized.
  bool has(int64_t Offset, int64_t Size) const {
    return find(Offset, Size).has_value();
  }
  void write(int64_t Offset, int64_t Size, Value Held);

  /// Makes every part zero, vague, or an unknown that \p Whole stands for.
  void fill(Value Whole);

  /// Parts that were only zeroed may since have been written.
  void forgetRest() {
    if (Rest && Rest->isKnown())
      Rest = Value::vague();
  }

  /// What the parts outside the cells hold. Empty while they are uninitialized.
  const std::optional<Value> &rest() const { return Rest; }

  /// Takes \p Other's contents in the threads where \p Choice holds.
  unsigned merge(Logic &Facts, const Condition &Choice,
                 const LocalObject &Other);

  llvm::ArrayRef<Cell> cells() const { return Cells; }
  llvm::MutableArrayRef<Cell> cells() { return Cells; }

private:
  const Cell *firstReaching(int64_t Offset) const;
  std::optional<Value> find(int64_t Offset, int64_t Size) const;

  llvm::SmallVector<Cell, 1> Cells; ///< In order, and apart.
  std::optional<Value> Rest;        ///< Empty while uninitialized.
};

/// A branch copies the flow, and the copies are joined where they meet. So an
/// assignment needs no mask: it may spoil the values of threads that are
/// elsewhere, since those have a flow of their own.
class Flow {
public:
  /// The condition under which each thread is here.
  Guards Running = Never;

  bool isAlive() const { return Running != Never; }

  const LocalObject &object(RegionId Local) const;
  LocalObject &change(RegionId Local);

  /// Whether neither flow has changed \p Local since one was copied.
  bool shares(RegionId Local, const Flow &Other) const {
    return &object(Local) == &Other.object(Local);
  }

  /// Local objects are numbered -1, -2 and so on. Keeps the first \p Count.
  void keep(unsigned Count);

  /// Adds the threads of \p Other. Returns how many values had to be chosen.
  unsigned join(Logic &Facts, Flow Other);

  /// Takes \p Other's objects in the threads where \p Choice holds.
  unsigned merge(Logic &Facts, const Flow &Other,
                 llvm::function_ref<Condition()> Choice);

private:
  llvm::SmallVector<llvm::IntrusiveRefCntPtr<LocalObject>, 0> Objects;
};

} // namespace cudatidy::device
