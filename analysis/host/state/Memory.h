// Reads and writes the host's memory on a path.

#pragma once

#include "analysis/host/state/Path.h"

namespace cudatidy::host {

struct Run;

class Memory {
public:
  explicit Memory(Run &R);

  Value read(const Path &P, Value Place) const;
  void write(Path &P, Value Place, Value V, const ir::Node *Node = nullptr);

  /// Copies the object at \p From member by member.
  void copy(Path &P, Value To, Value From, const ir::Node *Node = nullptr);

  /// The same for an object of type \p Of, which may be the base class of a
  /// larger one at the same address.
  void copyAs(Path &P, const ir::Type &Of, Value To, Value From,
              const ir::Node *Node);
  /// Begins a new object at \p Place, whose members hold \p Default.
  void resetObject(Path &P, Value Place, Value Default);
  /// The same for all of the buffer that \p Address points into.
  void resetBuffer(Path &P, Value Address, Value Default);

  /// Something wrote into the buffer at \p Address, but took no ownership.
  void overwrite(Path &P, Value Address);

  /// The memory under \p Root ends.
  void erase(Path &P, Value Root);

  /// Calls \p Visit for each root that \p V leads to, itself first.
  void forEachReachable(const Path &P, Value V,
                        llvm::function_ref<void(Value)> Visit) const;

  /// Code that is not followed gets \p V, and with it all that \p V leads to.
  void escape(Path &P, Value V, Ownership How = Ownership::HandedOn);
  /// That code may also change all of it.
  void invalidate(Path &P, Value V, Ownership How = Ownership::HandedOn);
  /// What is stored under \p V from now on escapes too.
  void share(Path &P, Value V);

  /// The same for the members of the object at \p Place, but not for it.
  void invalidateMembers(Path &P, Value Place);

  /// The known pointers that \p V, read at an unknown index, may be.
  SmallVector<Value, 4> aliasesOf(const Path &P, Value V) const;
  void escapeAliases(Path &P, Value V);

  Value undefined() const;

private:
  /// What unwritten places around \p Place hold, and where that was set.
  std::pair<Value, Value> defaultFor(const Path &P, Value Place) const;
  Value constantAt(Value Place) const;
  void disownBeside(Path &P, ArrayRef<Cell> Forgotten);
  void forgetAliases(Path &P, Value Place, Value Array);
  void name(Value V, Value Place, const ir::Node *Node);
  void reset(Path &P, Value Place, Slot Which, Value Default);

  Run &R;
  Terms &T;
};

} // namespace cudatidy::host
