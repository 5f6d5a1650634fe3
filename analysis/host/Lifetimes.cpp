#include "analysis/host/Lifetimes.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

using api::Family;

Value Lifetimes::create(Family Of, StringRef Noun, const Site *Made,
                        Value Exists) {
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

Resource &Lifetimes::hold(Path &P, Value Id, Value Into) {
  P.record(Id).Filled = false;
  P.MayHaveLeaked = true;
  if (Into) {
    Mem.write(P, Into, Id, Id->object()->Made->Node);
    AcquiredInto[Into] = Id;
  }
  return P.record(Id);
}

const ActiveLoop *Lifetimes::loopBetween(unsigned Born,
                                         unsigned Earlier) const {
  for (const ActiveLoop &Loop : R.Loops)
    if (Born < Loop.Started && Loop.Started < Earlier &&
        Earlier < Loop.RoundStarted)
      return &Loop;
  return nullptr;
}

bool Lifetimes::use(Path &P, Value V, const Stmt *Node, bool IsRelease) {
  Resource *State = P.find(V);
  if (!State || !State->ReleasedAt)
    State = P.find(V->Root);
  if (!State || !State->ReleasedAt || !P.mayExist(State->Id) ||
      (State->ReleasedIf && P.Known.truth(State->ReleasedIf) != true))
    return false;
  const Site *At = R.here(Node);
  const Object *Pointee = V->object();
  const ActiveLoop *Loop =
      loopBetween(Pointee ? Pointee->Born : 0, State->ReleaseTime);
  // Only the first bad use is reported.
  const Site *ReleasedAt = std::exchange(State->ReleasedAt, nullptr);
  State->ReleasedIf = nullptr;
  State->Owner = Ownership::HandedOn;
  if (R.Unit.Code.isWhole(At->seenWith(ReleasedAt)->Function) || Loop)
    R.report(R.Facts.UsesAfterRelease,
             {R.subjectOf(V), ReleasedAt, At, IsRelease,
              Loop ? Loop->At : nullptr, Pointee ? Pointee->Copied : nullptr},
             Loop ? ReleasedAt->seenWith(Loop->At) : At->seenWith(ReleasedAt),
             ReleasedAt);
  return true;
}

bool Lifetimes::isWrong(Path &P, Value V, Family Releaser, const Site *At) {
  const Object *Pointee = V->object();
  using Fault = WrongRelease::Fault;
  std::optional<Fault> Is;
  if (Releaser == Family::Custom || Pointee->Family == Family::Custom)
    return false;
  if (Pointee->Lives != Storage::Acquired)
    Is = Fault::NotAllocated;
  else if (!api::releases(Releaser, Pointee->Family))
    Is = Fault::Releaser;
  else if (V->Is == Kind::Offset && P.Known.truth((*V)[1]) == true)
    Is = Fault::Interior;
  // Whichever method made it, the destructor's way to release it is wrong.
  const llvm::SaveAndRestore Aloud(R.Quiet, false);
  if (Is)
    R.report(R.Facts.WrongReleases, {R.subjectOf(V), At, *Is}, At,
             Pointee->Made);
  else
    R.Facts.RightReleases.insert(At->Node);
  // What it holds is probably what was meant.
  if (Is == Fault::NotAllocated)
    Mem.escape(P, V);
  return Is == Fault::NotAllocated;
}

void Lifetimes::noteRelease(const Path &P, Value Id, const Site *At) {
  const Object *Pointee = Id->object();
  if (!Pointee) {
    if (Id->Root->Is == Kind::Initial)
      R.Unit.ReleasedHolders.insert(holderOf((*Id->Root)[0]));
    return;
  }
  if (Pointee->Holder)
    R.Unit.ReleasedHolders.insert(holderOf(Pointee->Holder));
  Released.insert(Pointee->Made);
  if (const Resource *State = P.find(Id);
      State && State->Owner == Ownership::Lent)
    ReleasedAfterLoan.insert(Pointee->Made);
  if (Pointee->InLoop && llvm::none_of(R.Loops, [&](const ActiveLoop &Loop) {
        return Loop.Started == Pointee->InLoop;
      }))
    ReleasedAfterLoop.try_emplace(Pointee->Made, At);
}

void Lifetimes::release(Path &P, Value V, Family Releaser, const Site *At) {
  if (V->integer() || !P.mayExist(V) || V->is(Operator::Opaque))
    return;
  if (V->Is == Kind::Undefined) {
    const Value Sibling = AcquiredInto.lookup((*V)[0]);
    if (Sibling && R.Unit.Code.isWhole(At->Function))
      R.report(R.Facts.UncreatedReleases, {R.subjectOf(Sibling), At}, At,
               Sibling->object()->Made);
    return;
  }
  if (use(P, V, At->Node, true) || (V->object() && isWrong(P, V, Releaser, At)))
    return;
  const Value Id = V->object() ? V->Root : V;
  noteRelease(P, Id, At);
  Mem.escapeAliases(P, V);
  Resource &State = P.record(Id);
  State.ReleasedAt = At;
  State.ReleasedIf = nullptr;
  State.ReleaseTime = LastReleased[Id] = R.now();
  if (Id == Id->Root && !P.Memory.under(Id).empty()) {
    sweep(P, At->Node, Loss::Dropped);
    Mem.resetBuffer(P, Id, R.unknown());
    P.Overwrote = false;
    P.push(Id);
    sweep(P, At->Node, Loss::Container);
    P.pop();
  }
}

void Lifetimes::resetDevice(Path &P) {
  for (Resource &State : P.Resources)
    if (State.Id->object() && State.Id->object()->Family >= Family::Device &&
        State.Id->object()->Family != Family::Custom)
      State.Owner = Ownership::HandedOn;
}

SmallVector<Value, 8> Lifetimes::ownedIn(const Paths &All) {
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

// What a loop gives up or stores away on one path, it does on all: a path on
// which it makes no round is seldom one that the program takes.
void Lifetimes::settleLoop(Paths &Done, ArrayRef<Value> Owned,
                           unsigned Started) {
  SmallVector<const Object *, 4> GivenUp;
  for (const Value Id : Owned)
    if (llvm::any_of(Done, [&](const Path &P) {
          const Resource *State = P.find(Id);
          return State ? !State->isOwned() && (!State->ReleasedAt ||
                                               State->ReleaseTime > Started)
                       : LastReleased.lookup(Id) > Started;
        }))
      GivenUp.push_back(Id->object());
    else if (llvm::any_of(Done, [&](const Path &P) { return isStored(P, Id); }))
      for (Path &P : Done)
        if (P.find(Id) && !isStored(P, Id))
          Mem.escape(P, Id);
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
    for (const Value Id : Kin)
      Mem.escape(P, Id);
  }
}

} // namespace cudatidy::host
