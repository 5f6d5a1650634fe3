// The context of the host engine: what lasts for a translation unit, and what
// lasts for the paths from one entry.

#pragma once

#include "analysis/host/Engine.h"
#include "analysis/host/engine/Borrowing.h"
#include "analysis/host/engine/Checker.h"
#include "analysis/host/engine/Scopes.h"
#include "analysis/host/engine/Traits.h"
#include "analysis/host/state/Memory.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace cudatidy::host {

using ir::Node;
using ir::Op;

class MemberFacts;

struct Session {
  Session(const ir::Unit &Code, KernelOracle EffectsOf, FunctionTraits &Traits,
          Coverage &Judged, Dump *Printer)
      : Code(Code), EffectsOf(EffectsOf), Judged(Judged), Printer(Printer),
        Traits(Traits) {}
  /// One for entries that are run only to answer a question of \p Main.
  Session(const Session &Main, Coverage &Judged)
      : Session(Main.Code, Main.EffectsOf, Main.Traits, Judged, nullptr) {}

  const Site *siteOf(const Node *At, const ir::Function *Within,
                     const Site *Caller);

  /// True the first time that it is asked about a fact of one \p List.
  bool isNew(const void *List, const void *A, const void *B = nullptr) {
    return Seen.insert({List, A, B}).second;
  }
  raw_ostream *dumpOf(DumpKind What, const ir::Function &Of) const {
    return Printer ? Printer->streamFor(What, Of) : nullptr;
  }

  const ir::Unit &Code;
  const KernelOracle EffectsOf;
  Coverage &Judged;
  Dump *const Printer;
  FunctionTraits &Traits;
  /// Null if entries begin with no facts about members.
  MemberFacts *Members = nullptr;
  Dispatcher Events;
  HostFacts Facts;

  llvm::DenseMap<std::tuple<const Node *, const ir::Function *, const Site *>,
                 const Site *>
      Sites;
  llvm::DenseSet<std::tuple<const void *, const void *, const void *>> Seen;
  /// The most steps that a call has taken, or all there are if it ran out.
  llvm::DenseMap<const ir::Function *, size_t> Costs;
  Borrowers Borrowing;
  /// What each virtual method is taken to run on an unknown object, or null.
  llvm::DenseMap<const ir::Function *, const ir::Function *> OnlyOverrides;
};

struct Frame {
  const ir::Function *Function;
  const Site *Call;
  /// Where a returned aggregate goes.
  Value Result;
  /// The time at which it was called.
  unsigned Entered;
  /// Where the address of `*this` is kept.
  Value This = nullptr;
  /// The addresses of its variables, by their index. Null until first used.
  SmallVector<Value, 16> Variables;
  /// How many `try` blocks of its own are running.
  unsigned Tries = 0;
};

struct ActiveLoop {
  const Site *At;
  unsigned Started, RoundStarted;
};

/// An assignment within a loop that later rounds may repeat differently.
struct Change {
  Value Place;
  /// What was added, or null if the value was replaced.
  Value Step;
  bool IsPointer;
};

/// The call that gave a term of Kind::Status.
struct StatusOrigin {
  const Site *At;
  unsigned Time;
  /// A failure of it becomes the runtime's last error.
  bool SetsLastError = false;
  /// It fails in the normal course of things.
  bool IsQuery = false;
};

/// The interpreter takes all the paths from one entry through the IR together.
/// Each path has a stack of operands: evaluating an expression pushes one value
/// on every path, and may split paths or move them to a pending jump.
struct Run {
  Run(Session &Unit, const ir::Definition &Entry);
  Run(const Run &) = delete;
  ~Run() { Unit.Events.attach(nullptr); }

  Frame &frame() { return Frames.back(); }
  unsigned depth() const { return Frames.size() - 1; }
  const Site *here(const Node *At);
  /// Advances the clock.
  unsigned now() { return ++Clock; }
  /// Counts a step. If none is left it ends the paths and returns false.
  bool step(Paths &All);

  Value create(Storage Lives, const ir::Type *Type = nullptr);
  /// The object of a global, or of a variable of the running function.
  Value objectFor(const ir::Variable &Variable);
  /// An unknown that is the same on all the paths that take this step.
  Value unknown();
  /// Tells the checkers that \p V is looked at, if that matters.
  void inspect(Path &P, Value V) {
    if (V->HasStatus)
      Events.onInspect(P, V);
  }
  /// \p V, or an unknown if it has grown too large.
  Value bounded(Path &P, Value V);
  /// Notes an assignment, for the loop around it.
  void noteChange(Value Place, const ir::Type &Of, Value Step);

  /// Records a shortfall at \p At, or else at the running statement.
  void note(Shortfall Is, llvm::StringLiteral Reason, const Node *At = nullptr);
  Subject subjectOf(Value V) const;
  /// Adds \p Fact unless \p List has one about the same nodes.
  template <typename Item>
  void report(std::vector<Item> &List, Item Fact, const Site *A,
              const Site *B = nullptr) {
    if (!Quiet && Unit.isNew(&List, A->Node, B ? B->Node : nullptr))
      List.push_back(std::move(Fact));
  }

  Session &Unit;
  HostFacts &Facts;
  const Dispatcher &Events;
  const ir::Definition &Entry;
  /// Some of the entry's code may be missing. That of its callees never is.
  const bool LacksCode;
  /// What is running need never run so, and only leaks are looked for.
  bool Quiet = false;
  raw_ostream *const PathDump;

  Terms T;
  /// The time since which unwritten memory from outside has been as it is.
  const Value Start;
  Memory Mem{*this};
  ScopeStack Scopes{*this};
  std::deque<Frame> Frames;
  const Node *Statement = nullptr;

  std::vector<ActiveLoop> Loops;
  std::vector<Change> Changes;
  unsigned RecordsChanges = 0;
  /// The time at which each resource was last released, on any path.
  llvm::DenseMap<Value, unsigned> LastReleased;

  llvm::MapVector<const ir::Variable *, Value> Globals;
  /// The addresses of string literals by their hash, and Op::Symbol by name.
  std::map<int64_t, Value> Strings;
  llvm::StringMap<Value> Symbols;
  llvm::DenseMap<Value, StatusOrigin> Statuses;
  /// The last call of the API that a macro was given, and its result.
  std::pair<const Site *, Value> MacroArgument{};
  /// The types of each shared pointer's deleter and object, by control block.
  llvm::DenseMap<Value, std::pair<const ir::Type *, const ir::Type *>>
      SharedOwners;
  unsigned InDestructor = 0;
  /// The time at which an object was last given to a body that was not
  /// followed.
  unsigned LastSkippedCall = 0;

  size_t Steps = 0, StepLimit = 0;
  unsigned Nesting = 0;
  bool Exhausted = false;

private:
  llvm::SpecificBumpPtrAllocator<Object> Objects;
  unsigned Clock = 0;
  Value Unknown = nullptr;
  size_t UnknownStep = 0;
};

/// Whether nothing can be missing from the function in which \p At stands.
inline bool isInWholeFunction(const Site *At) {
  return At->Function->body()->IsWhole;
}

} // namespace cudatidy::host
