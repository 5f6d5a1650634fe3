// Ends objects at the end of their scopes and full expressions.

#pragma once

#include "analysis/device/engine/Frame.h"

namespace cudatidy::device {

struct Interpreter;

/// A destructor is one place in the code, however a scope is left. So threads
/// that jump out wait for the others at the destructor, and go on from there.
/// All of them meet at a barrier in `~Guard` here:
///
///   { Guard wait; if (i >= n) return; work(i); }
class Scopes {
public:
  explicit Scopes(Interpreter &I) : I(I) {}

  /// A place where just the objects that exist now are alive.
  Target here() const;
  /// The same for a label in the running function.
  Target atLabel(int64_t Number) const;

  /// The object that \p Definition has begun at \p Address is to be destroyed.
  void own(const ir::Node &Definition, const Value &Address);
  unsigned cleanups() const { return Cleanups.size(); }
  /// Runs the destructors of all but the first \p Count objects that have one.
  void unwind(unsigned Count) {
    while (Cleanups.size() > Count)
      runLast();
  }

  /// As Branches::jumpIf, by way of the destructors between here and \p To.
  void leave(const Guards &Test, Target &To, Departure Why);

  void destroy(const Value &Address, const ir::Type &Of, const ir::Node &At);

private:
  struct Jump {
    Guards Gone;
    Target *To;
    Departure Why;
  };
  struct Cleanup {
    const ir::Node *Definition;
    Value Address;
    /// The threads that have such an object.
    Guards Constructed;
    const Frame *Owner;
    const ir::Node *Scope;
    Target Before;
    SmallVector<Jump, 1> Jumps;
  };

  void runLast();

  Interpreter &I;
  std::vector<Cleanup> Cleanups;
};

} // namespace cudatidy::device
