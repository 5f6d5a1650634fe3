// The context of the host engine: what lasts for a translation unit, and what
// lasts for the paths from one entry.

#pragma once

#include "analysis/api/Table.h"
#include "analysis/host/HostFacts.h"
#include "analysis/host/KernelUses.h"
#include "analysis/host/Path.h"
#include "analysis/host/Traits.h"
#include "analysis/host/Usage.h"
#include <deque>

namespace cudatidy::host {

struct Session {
  explicit Session(Analysis &Unit);

  /// True the first time that it is asked about a fact of one \p List.
  bool isNew(const void *List, const void *A, const void *B = nullptr) {
    return Seen.insert({List, A, B}).second;
  }

  const Program &Code;
  ASTContext &Context;
  const api::Table Api;
  HostFacts Facts;
  Usages Uses;
  KernelUses Kernels;
  Traits Functions;

  llvm::DenseMap<std::tuple<const Stmt *, const FunctionDecl *, const Site *>,
                 const Site *>
      Sites;
  llvm::DenseSet<std::tuple<const void *, const void *, const void *>> Seen;
  /// The most steps that a call has taken, or all there are if it ran out.
  llvm::DenseMap<const FunctionDecl *, size_t> Costs;
  /// The fields and globals whose resource some code may release.
  llvm::DenseSet<const NamedDecl *> ReleasedHolders;
  /// Leaks that stand only if no code releases that holder.
  std::vector<std::pair<Leak, const NamedDecl *>> DoubtfulLeaks;
  /// The kernels that may use more shared memory. Null stands for any.
  llvm::DenseSet<const FunctionDecl *> OptedIn;
  /// Launches seen from entries whose callers would say more.
  std::vector<Launch> UnrootedLaunches;
  bool HasPerThreadStreams = false;
};

struct Frame {
  Frame(const FunctionDecl *Function, const Site *Call, Value Result,
        unsigned Entered)
      : Function(Function), Call(Call), Result(Result), Entered(Entered) {}

  const FunctionDecl *Function;
  const Site *Call;
  /// Where the address of `*this` is kept, and where a returned object goes.
  Value This = nullptr, Result;
  /// The time at which it was called.
  unsigned Entered;
  /// The addresses of variables and temporaries.
  llvm::DenseMap<const void *, Value> Objects;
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

struct Run {
  Run(Session &Unit, bool IsRoot)
      : Unit(Unit), Facts(Unit.Facts), IsRoot(IsRoot), Start(T.symbol()) {}

  Frame &frame() { return Frames.back(); }
  unsigned depth() const { return Frames.size() - 1; }
  const Site *here(const Stmt *Node);
  /// Advances the clock.
  unsigned now() { return ++Clock; }

  Value create(Storage Lives, QualType Type = {});
  Value global(const VarDecl *Variable);
  /// An unknown that is the same on all the paths that take this step.
  Value unknown();
  /// The size of \p Type, or 1 if it has none yet.
  int64_t sizeOf(QualType Type) const;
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
  /// The entry's callers are not all visible, so it must pay its own debts.
  const bool IsRoot;
  /// Some of the entry's code may be missing. That of its callees never is.
  bool LacksCode = false;
  /// What is running need never run so, and only leaks are looked for.
  bool Quiet = false;
  Terms T;
  /// The time since which unwritten memory from outside has been as it is.
  const Value Start;
  std::deque<Frame> Frames;
  std::vector<ActiveLoop> Loops;
  std::vector<Change> Changes;
  unsigned RecordsChanges = 0;
  /// The height of the operand stack between the running statements.
  size_t Base = 0;
  llvm::MapVector<const VarDecl *, Value> Globals;
  /// The last call of the API that a macro was given, and its result.
  std::pair<const Site *, Value> MacroArgument{};
  unsigned InDestructor = 0;
  /// The time at which an object was last given to a body that was not
  /// followed.
  unsigned LastSkippedCall = 0;
  size_t Steps = 0;

private:
  llvm::SpecificBumpPtrAllocator<Object> Objects;
  unsigned Clock = 0;
  Value Unknown = nullptr;
  size_t UnknownStep = 0;
};

/// One call of a function of the API table, on one path.
struct ApiCall {
  const api::Function &Api;
  const FunctionDecl *Callee;
  const Site *At;
  /// Empty for a call that the engine makes itself, as of a deleter.
  ArrayRef<const Expr *> Written;
  SmallVector<Value, 8> Arguments;
  /// The same on every path.
  unsigned Time;
  bool IsOnlyPath = false;

  Value at(std::optional<unsigned> Index) const {
    return Index && *Index < Arguments.size() ? Arguments[*Index] : nullptr;
  }
  Value operator[](api::Role Which) const { return at(Api.argument(Which)); }
  const Expr *written(std::optional<unsigned> Index) const {
    return Index && *Index < Written.size() ? Written[*Index] : nullptr;
  }
};

} // namespace cudatidy::host
