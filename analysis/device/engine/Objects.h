// Creates objects and gets at their contents, without counting as an access.

#pragma once

#include "analysis/device/engine/SharedWindow.h"

namespace cudatidy::device {

class Objects {
public:
  /// An object of which each thread has its own. They form a stack.
  struct Local {
    const ir::Type *Of;
    const ir::Variable *Name;
    /// The size of an array whose bounds are checked.
    std::optional<int64_t> Bytes;
    /// Rounds of a loop that were not run may have written any part of it.
    bool MayBeSet = false;
  };

  explicit Objects(Run &R) : R(R), Contents(R.Log, R.Facts) {}

  /// Shared, global and heap memory.
  Memory &memory() { return Contents; }
  SharedWindow &window() { return Window; }

  Value newLocal(const ir::Type &Of, const ir::Variable *Name = nullptr);
  unsigned locals() const { return Locals.size(); }
  /// Ends all but the first \p Count local objects.
  void release(unsigned Count);
  /// Null if the object has ended.
  const Local *local(RegionId Id) const {
    return unsigned(~Id) < Locals.size() ? &Locals[~Id] : nullptr;
  }

  void notePossibleWrite(RegionId Local) { Locals[~Local].MayBeSet = true; }

  /// The address of a variable that is in no frame.
  Value addressOf(const ir::Variable &Static);
  /// A block of \p Bytes from the device's heap.
  Value allocate(const ir::Node &At, const Value &Bytes);
  /// Gives an unknown value a region to point into.
  Value asPointer(const Value &Unknown, Region IfNew = {});
  /// Whether \p Id is the region of the pointers that differ between threads.
  bool isForVaryingPointers(RegionId Id) const {
    return Id == PointedRegions.lookup(0);
  }

  Value peek(const Value &Address, Slot What);
  void poke(const Value &Address, Slot What, const Value &Stored);
  /// Makes every part zero, vague, or an unknown that \p Whole stands for.
  void fill(const Value &Address, const ir::Type &Of, const Value &Whole);
  /// A value that is equal in two threads if their whole objects are.
  Value digestOf(const Value &Address, const ir::Type &Of);

  /// Code that is not followed gets \p Pointer, and all that it leads to.
  void escape(const Value &Pointer, bool MayWrite, const ir::Node &At,
              unsigned Depth = 0);

private:
  std::optional<int64_t> commonOffset(const Value &Address) const;
  std::optional<Value> readConstant(const Value &Address, int64_t Size) const;
  Value readLocal(const Value &Address, int64_t Size);
  void writeLocal(const Value &Address, int64_t Size, const Value &Stored);
  void escapeLocal(RegionId Id, bool MayWrite, const ir::Node &At,
                   unsigned Depth);

  Run &R;
  Memory Contents;
  SharedWindow Window{R, Contents};
  std::vector<Local> Locals;
  llvm::DenseMap<const ir::Variable *, RegionId> StaticRegions;
  llvm::DenseMap<uint64_t, RegionId> PointedRegions;
};

} // namespace cudatidy::device
