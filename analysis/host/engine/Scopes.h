// Ends scopes, and carries jumps through them.

#pragma once

#include "analysis/host/state/Path.h"

namespace cudatidy::host {

struct Run;

/// Paths that have left the normal flow and have not landed yet.
struct Jump {
  enum Way : uint8_t { Break, Continue, Return, Goto, Throw };

  Way How;
  const ir::Node *From;
  /// For a Goto, the number of the label.
  int64_t Label;
  Paths Moved;
  unsigned Time;
};

class ScopeStack {
public:
  explicit ScopeStack(Run &R) : R(R) {}

  /// Runs \p Body, and then ends the objects that it began, on all the paths
  /// that leave it by any way. \p End is where they are said to end.
  void inScope(const ir::Node *End, Paths &All,
               llvm::function_ref<void()> Body);
  /// The innermost scope will end the variable or temporary at \p Address.
  void begin(Value Address) {
    Locals.push_back({Address, Address->object()->Type});
  }
  /// That object is complete, so its destructor is due.
  void markAlive(Value Address, Paths &All);
  /// A part of the object being constructed is complete. Only an exception ends
  /// it.
  void addPart(Value Address, const ir::Type *Of, Paths &All);

  /// Runs statements in the middle of an expression. A jump out of them drops
  /// that expression's operands, unless it is the return from \p IsCall.
  void aboveOperands(Paths &All, bool IsCall, llvm::function_ref<void()> Body);
  /// The height of the operand stack between the running statements.
  size_t base() const { return Base; }

  void jump(Jump::Way How, const ir::Node *From, Paths &All, int64_t Label = 0);
  /// Takes the paths of the jumps since \p Since for which \p Lands holds.
  Paths land(unsigned Since, llvm::function_ref<bool(const Jump &)> Lands);
  Paths land(unsigned Since, Jump::Way How);
  /// How many paths have returned since \p Since, other than for a failure.
  size_t returnedSince(unsigned Since);
  /// Whether paths of the running function wait at a label in \p Statement.
  bool isAwaitedIn(const ir::Node &Statement);

private:
  struct Local {
    Value Address;
    /// Null if it needs no destructor for certain.
    const ir::Type *Of;
    bool IsPart = false;

    bool needsDestruction() const {
      return Of && Of->isAggregate() && Of->layout().NeedsDestruction;
    }
  };

  void leave(ArrayRef<Local> Ending, const ir::Node *At, bool Unwinds,
             Paths &All);
  void runDestructor(const Local &Ending, const ir::Node *At, Paths &All);
  std::vector<Jump>::iterator firstSince(unsigned Time);

  Run &R;
  std::vector<Jump> Jumps;
  std::vector<Local> Locals;
  size_t Base = 0;
};

} // namespace cudatidy::host
