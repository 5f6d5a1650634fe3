// Loads and stores: carries them out, enters them in the trace, and taints what
// they read from unwritten memory.

#pragma once

#include "analysis/device/engine/Objects.h"

namespace cudatidy::device {

class Accesses {
public:
  Accesses(Run &R, Objects &Things) : R(R), Things(Things) {}

  Value load(const Value &Address, Slot What, const ir::Node &At);
  void store(const Value &Address, Slot What, const Value &Stored,
             const ir::Node &At);
  /// Writes where the user spelled no write, so no finding may point there.
  void initialize(const Value &Address, const ir::Type &Of, const Value &Whole,
                  const ir::Node &At);

  /// One side of a copy.
  struct Side {
    const Value &Address;
    const ir::Node &At;
    Slot What;
  };
  /// With \p Initializes, the target is written as by initialize().
  void copy(const Side &To, const Side &From, const ir::Type &Of,
            bool Initializes);

  /// Enters an access in the trace without carrying it out.
  void record(AccessKind Kind, const Value &Address, Slot What,
              const ir::Node &At, const Value &Stored = Value::vague());
  /// Marks the threads that would read an unwritten byte.
  Taints taintUnwritten(const Value &Address, Slot What, const ir::Node &At);
  /// Marks all threads if \p Address is in a local variable with no value
  /// there.
  Taints taintUnset(const Value &Address, Slot What, const ir::Node &At);
  /// A value with \p Marks leaves the block, or serves as an address.
  void use(const Taints &Marks, const ir::Node &At, bool IsAddress);

private:
  void recordUnplaced(AccessKind Kind, const Value &Address,
                      const ir::Node &At);
  bool leavesArray(const Value &Address, int64_t Size,
                   const Region &Array) const;
  void noteImplicitWrite(const Value &Address, const ir::Node &At);
  void noteStoredPointer(const Value &Address, Slot What, const Value &Stored,
                         const ir::Node &At);

  Run &R;
  Objects &Things;
};

} // namespace cudatidy::device
