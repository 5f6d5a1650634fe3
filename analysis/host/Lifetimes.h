// Follows allocations and handles from their creation to their release.

#pragma once

#include "analysis/host/Memory.h"

namespace cudatidy::host {

class Lifetimes {
public:
  Lifetimes(Run &R, Memory &Mem) : R(R), Mem(Mem) {}

  /// A new resource, which each path must then hold().
  Value create(api::Family Of, StringRef Noun, const Site *Made, Value Exists);
  Resource &hold(Path &P, Value Id, Value Into = nullptr);

  void release(Path &P, Value V, api::Family Releaser, const Site *At);
  void use(Path &P, Value V, const Stmt *Node) { use(P, V, Node, false); }

  /// Reports the resources to which no pointer is left.
  void sweep(Path &P, const Stmt *Node, Loss How);

  /// The object at \p This ends although it need not have been told to release
  /// its members. Only a member that no code releases is a leak.
  void abandonObject(Path &P, Value This, const Stmt *Node);

  /// The program ends with success. \p Unwound says that main has returned.
  void endProgram(Path &P, const Stmt *Node, bool Unwound);

  /// The device's resources go with its context.
  void resetDevice(Path &P);

  /// After a loop whose rounds were not all followed, gives up on whatever the
  /// other rounds may have released.
  void settleLoop(Paths &Done, ArrayRef<Value> Owned, unsigned Started);
  /// The resources that are ours on some path, to be passed as \p Owned.
  static SmallVector<Value, 8> ownedIn(const Paths &All);

  /// Hands over the leaks, now that every path has been seen.
  void finish();

private:
  struct Candidate {
    Leak Found;
    const Object *Leaked;
    /// It is a leak only if the same allocation is released by us elsewhere,
    /// or only if it is not.
    bool NeedsRelease = false, NeedsNoRelease = false;
    const NamedDecl *UnlessReleased = nullptr;
  };

  /// Returns whether \p V was already released.
  bool use(Path &P, Value V, const Stmt *Node, bool IsRelease);
  bool isWrong(Path &P, Value V, api::Family Releaser, const Site *At);
  void noteRelease(const Path &P, Value Id, const Site *At);
  Candidate describe(const Path &P, const Resource &Lost, const Site *At,
                     Loss How);
  const ActiveLoop *loopBetween(unsigned Born, unsigned Earlier) const;

  Run &R;
  Memory &Mem;
  std::vector<Candidate> Candidates;
  /// The resource that some path has put into a place.
  llvm::DenseMap<Value, Value> AcquiredInto;
  llvm::DenseMap<Value, unsigned> LastReleased;
  llvm::DenseSet<const Site *> Released, ReleasedAfterLoan;
  llvm::DenseMap<const Site *, const Site *> ReleasedAfterLoop;
};

} // namespace cudatidy::host
