// The part of Lifetimes that finds what was never released.

#include "analysis/host/Lifetimes.h"

namespace cudatidy::host {

static bool isOnHeap(Value Root) {
  return Root->object() && Root->object()->Lives >= Storage::Acquired;
}

static bool isLive(const Path &P, const Resource &State) {
  return State.isOwned() && P.mayExist(State.Id);
}

/// The objects on the heap that a variable or an operand leads to.
static llvm::SmallSetVector<Value, 16> reachable(const Path &P) {
  llvm::SmallSetVector<Value, 16> Found;
  auto Reach = [&](Value V) {
    if (isOnHeap(V->Root))
      Found.insert(V->Root);
  };
  llvm::for_each(P.Stack, Reach);
  for (const Cell &Each : P.Memory.all())
    if (!isOnHeap(Each.Place->Root))
      Reach(Each.Held);
  for (size_t I = 0; I < Found.size(); ++I)
    for (const Cell &Each : P.Memory.under(Found[I]))
      Reach(Each.Held);
  return Found;
}

static bool isWhole(const Site *At, const Program &Code) {
  return !At || (Code.isWhole(At->Function) && isWhole(At->Caller, Code));
}

Lifetimes::Candidate Lifetimes::describe(const Path &P, const Resource &Lost,
                                         const Site *At, Loss How) {
  const Object &Leaked = *Lost.Id->object();
  Candidate Result{{R.subjectOf(Lost.Id), Leaked.Made->seenWith(At), At, How},
                   &Leaked};
  // A callee that was not followed in full may have allocated for a reason that
  // its caller has ruled out.
  const bool IsSpeculative =
      Result.Found.Anchor != Leaked.Made && Leaked.AfterSkippedCall;
  Result.NeedsRelease = Lost.Owner == Ownership::Lent || IsSpeculative;
  const NamedDecl *Holder = Leaked.Holder ? holderOf(Leaked.Holder) : nullptr;
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(Holder);
      Variable && Leaked.Holder == Leaked.Holder->Root &&
      Variable->getDeclContext() == At->Function)
    Result.Found.Variable = Variable;
  if ((How == Loss::Container || How == Loss::Destructor) && Leaked.Stored &&
      isa_and_nonnull<FieldDecl>(Holder)) {
    Result.Found.Member = cast<FieldDecl>(Holder);
    Result.Found.Anchor = Leaked.Made->seenWith(Leaked.Stored);
  }
  if (How == Loss::Overwritten && Leaked.Holder)
    if (const Object *Next = Mem.read(P, Leaked.Holder)->object();
        Next && Next->Made == Leaked.Made)
      for (const ActiveLoop &Loop : R.Loops)
        if (Loop.Started < Leaked.Born && Leaked.Born < Loop.RoundStarted) {
          Result.Found.Loop = Loop.At->Node;
          Result.Found.Anchor = Leaked.Made->seenWith(Loop.At);
        }
  return Result;
}

void Lifetimes::sweep(Path &P, const Stmt *Node, Loss How) {
  if (!std::exchange(P.MayHaveLeaked, false))
    return;
  if (std::exchange(P.Overwrote, false) && How == Loss::Dropped)
    How = Loss::Overwritten;
  R.Steps += P.Memory.all().size() / 32;
  const llvm::SmallSetVector<Value, 16> Held = reachable(P);
  auto IsGone = [&](const Resource &State) {
    return isOnHeap(State.Id) && !Held.contains(State.Id);
  };
  // What a lost block points to is lost for the same cause.
  llvm::SmallPtrSet<Value, 4> Inner;
  for (const Resource &State : P.Resources)
    if (IsGone(State) && isLive(P, State))
      for (const Cell &Each : P.Memory.under(State.Id))
        if (Each.Held->Root != State.Id)
          Inner.insert(Each.Held->Root);
  for (const Resource &State : P.Resources)
    if (IsGone(State) && isLive(P, State) && !Inner.contains(State.Id) &&
        !P.Doomed && P.Known.allows(State.Id))
      Candidates.push_back(describe(P, State, R.here(Node), How));
  for (const Resource &State : P.Resources)
    if (IsGone(State))
      Mem.erase(P, State.Id);
  llvm::erase_if(P.Resources, IsGone);
  P.MayHaveLeaked = false;
}

/// Whether all code that could release a member of \p Class can be seen.
static bool ownsItsMembers(const FieldDecl *Member, const Program &Code) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Member->getParent());
  if (!Class)
    return false;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  const bool HasDestructor = Destructor && Destructor->isUserProvided();
  if (!HasDestructor &&
      (Member->getAccess() != AS_private || Class->hasFriends()))
    return false;
  return llvm::all_of(Class->methods(), [&](const CXXMethodDecl *Method) {
    const FunctionDecl *Definition = Code.definitionOf(Method);
    return !Method->isUserProvided() || Method->isConst() ||
           Method->isPureVirtual() || isa<CXXConstructorDecl>(Method) ||
           (Definition && Code.isWhole(Definition));
  });
}

void Lifetimes::abandonObject(Path &P, Value This, const Stmt *Node) {
  const size_t First = Candidates.size();
  Mem.erase(P, This);
  sweep(P, Node, Loss::Destructor);
  Candidates.erase(std::remove_if(Candidates.begin() + First, Candidates.end(),
                                  [&](Candidate &Each) {
                                    Each.UnlessReleased = Each.Found.Member;
                                    return !Each.Found.Member ||
                                           !ownsItsMembers(Each.Found.Member,
                                                           R.Unit.Code);
                                  }),
                   Candidates.end());
}

void Lifetimes::endProgram(Path &P, const Stmt *Node, bool Unwound) {
  // `exit` runs no destructors, but what one would have released is in order.
  llvm::SmallSetVector<Value, 16> Variables;
  for (const Cell &Each : P.Memory.all())
    if (const Object *Whole = Each.Place->object();
        Whole && Whole->Lives <= Storage::Global && !Whole->Type.isNull() &&
        !Whole->Type.isDestructedType() &&
        (Whole->Lives != Storage::Temporary || !Unwound) &&
        !(Whole->Variable && Whole->Variable->isStaticLocal()))
      Variables.insert(Each.Place->Root);
  for (const Value Root : Variables)
    Mem.erase(P, Root);
  const size_t First = Candidates.size();
  sweep(P, Node, Loss::ProgramEnd);
  for (Candidate &Each : llvm::drop_begin(Candidates, First)) {
    const Value Holder = Each.Leaked->Holder;
    const bool IsLocal =
        Holder && Holder->object() && Holder->object()->Lives == Storage::Local;
    if (Holder && !IsLocal)
      Each.UnlessReleased = holderOf(Holder);
    Each.NeedsNoRelease = !IsLocal || Each.Leaked->Depth != R.depth();
    // Only main knows that nobody was going to release it.
    Each.NeedsRelease |=
        Each.NeedsNoRelease && !R.Frames.front().Function->isMain();
    if (!IsLocal && Each.Leaked->Stored)
      Each.Found.Anchor = Each.Leaked->Made->seenWith(Each.Leaked->Stored);
  }
}

void Lifetimes::finish() {
  for (Candidate &Each : Candidates) {
    Leak &Found = Each.Found;
    const Site *Made = Found.What.Made;
    if ((Each.NeedsRelease && !ReleasedAfterLoan.contains(Made)) ||
        (Each.NeedsNoRelease && Released.contains(Made)) ||
        !isWhole(Made, R.Unit.Code) || !isWhole(Found.Lost, R.Unit.Code))
      continue;
    // A callee that never releases it was only given it to use.
    if (Found.How == Loss::Scope && !isa<CXXThrowExpr>(Found.Lost->Node) &&
        !Released.contains(Made) && Found.Lost->seenWith(Made) != Found.Lost) {
      Found.Lost = Found.Lost->seenWith(Made);
      Found.How = Loss::Dropped;
    }
    Found.LastReleased = Found.Loop ? ReleasedAfterLoop.lookup(Made) : nullptr;
    if (Each.UnlessReleased)
      R.Unit.DoubtfulLeaks.emplace_back(Found, Each.UnlessReleased);
    else
      R.report(R.Facts.Leaks, Found, Found.Anchor, Made);
  }
}

} // namespace cudatidy::host
