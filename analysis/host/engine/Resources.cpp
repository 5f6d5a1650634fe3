#include "analysis/host/engine/Resources.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cudatidy::host {

Value createResource(Run &R, models::Family Of, StringRef Noun,
                     const Site *Made, Value Exists) {
  const Value Id = R.create(Storage::Acquired);
  Object &Described = *Id->object();
  Described.Family = Of;
  Described.Noun = Noun;
  Described.Made = Made;
  Described.Exists = Exists;
  Described.AfterSkippedCall =
      R.depth() > 0 && R.LastSkippedCall > R.Frames[1].Entered;
  Described.InLoop = R.Loops.empty() ? 0 : R.Loops.back().Started;
  return Id;
}

Resource &hold(Run &R, Path &P, Value Id, Value Into) {
  P.record(Id);
  P.MayHaveLeaked = true;
  R.Events.onAcquire(P, Id, Into);
  if (Into)
    R.Mem.write(P, Into, Id, Id->object()->Made->Node);
  return P.record(Id);
}

void release(Run &R, Path &P, Value V, models::Family Releaser,
             const Site *At) {
  if (V->integer() || !P.mayExist(V) || V->is(Operator::Opaque))
    return;
  bool IsVoid = false;
  R.Events.beforeRelease(P, V, Releaser, At, IsVoid);
  if (IsVoid || V->Is == Kind::Undefined)
    return;
  const Value Id = V->object() ? V->Root : V;
  R.Events.onRelease(P, Id, At);
  R.Mem.escapeAliases(P, V);
  Resource &State = P.record(Id);
  State.ReleasedAt = At;
  State.ReleasedIf = nullptr;
  State.ReleaseTime = R.LastReleased[Id] = R.now();
  if (Id != Id->Root || P.Memory.under(Id).empty())
    return;
  // What only this block pointed to is lost with it.
  sweep(R, P, At->Node, Loss::Dropped);
  R.Mem.resetBuffer(P, Id, R.unknown());
  P.Overwrote = false;
  P.push(Id);
  sweep(R, P, At->Node, Loss::Container);
  P.pop();
}

static bool isOnHeap(Value Root) {
  return Root->object() && Root->object()->isOnHeap();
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

void sweep(Run &R, Path &P, const Node *At, Loss How) {
  if (!std::exchange(P.MayHaveLeaked, false))
    return;
  if (std::exchange(P.Overwrote, false) && How == Loss::Dropped)
    How = Loss::Overwritten;
  R.Steps += P.Memory.all().size() / 32;
  const llvm::SmallSetVector<Value, 16> Held = reachable(P);
  auto IsGone = [&](const Resource &State) {
    return isOnHeap(State.Id) && !Held.contains(State.Id);
  };
  auto IsLost = [&](const Resource &State) {
    return IsGone(State) && State.isOwned() && P.mayExist(State.Id);
  };

  // What a lost block points to is lost for the same cause.
  llvm::SmallPtrSet<Value, 4> Inner;
  for (const Resource &State : P.Resources)
    if (IsLost(State))
      for (const Cell &Each : P.Memory.under(State.Id))
        if (Each.Held->Root != State.Id)
          Inner.insert(Each.Held->Root);
  for (const Resource &State : P.Resources)
    if (IsLost(State) && !Inner.contains(State.Id) && !P.Doomed &&
        P.Known.allows(State.Id))
      R.Events.onLoss(P, State, At, How);
  for (const Resource &State : P.Resources)
    if (IsGone(State))
      R.Mem.erase(P, State.Id);
  llvm::erase_if(P.Resources, IsGone);
  P.MayHaveLeaked = false;
}

SmallVector<Value, 8> ownedIn(const Paths &All) {
  llvm::SmallSetVector<Value, 8> Owned;
  for (const Path &P : All)
    for (const Resource &State : P.Resources)
      if (State.isOwned())
        Owned.insert(State.Id);
  return Owned.takeVector();
}

/// Whether an element or a member, on \p P, points into \p Id.
static bool isStored(const Path &P, Value Id) {
  return llvm::any_of(P.Memory.all(), [&](const Cell &Each) {
    return Each.Held->Root == Id && Each.Place != Each.Place->Root;
  });
}

// What a loop gives up or stores away on one path, it does on all. The path on
// which it makes no round is seldom one that the program takes:
//
//   for (int i = 0; i < count; ++i) cudaFree(buffers[i]);
void settleLoop(Run &R, Paths &Done, ArrayRef<Value> Owned, unsigned Started) {
  SmallVector<const Object *, 4> GivenUp;
  for (const Value Id : Owned)
    if (llvm::any_of(Done, [&](const Path &P) {
          const Resource *State = P.find(Id);
          return State ? !State->isOwned() && (!State->ReleasedAt ||
                                               State->ReleaseTime > Started)
                       : R.LastReleased.lookup(Id) > Started;
        }))
      GivenUp.push_back(Id->object());
    else if (llvm::any_of(Done, [&](const Path &P) { return isStored(P, Id); }))
      for (Path &P : Done)
        if (P.find(Id) && !isStored(P, Id))
          R.Mem.escape(P, Id);

  auto IsKin = [&](const Object *Each) {
    return llvm::any_of(GivenUp, [&](const Object *Other) {
      return Each->Made == Other->Made ||
             (Each->Holder && Other->Holder &&
              haveSameShape(Each->Holder, Other->Holder));
    });
  };
  for (Path &P : Done) {
    SmallVector<Value, 4> Kin;
    for (const Resource &State : P.Resources)
      if (State.isOwned() && State.Id->object()->Born < Started &&
          IsKin(State.Id->object()))
        Kin.push_back(State.Id);
    for (const Value Id : Kin) {
      R.note(Shortfall::Veto, "a round of this loop that was not run is taken "
                              "to release what is left");
      R.Mem.escape(P, Id);
    }
  }
}

} // namespace cudatidy::host
