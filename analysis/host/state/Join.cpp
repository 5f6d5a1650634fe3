#include "analysis/host/state/Join.h"
#include "analysis/Budgets.h"
#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

template <typename Visitor>
static void zipCells(const Path &A, const Path &B, Visitor Visit) {
  zipSorted(
      A.Memory.all(), B.Memory.all(),
      [](const Cell &X, const Cell &Y) {
        return Cells::precedes(X.Place, Y.Place);
      },
      Visit);
}

template <typename Visitor>
static void zipResources(const Path &A, const Path &B, Visitor Visit) {
  zipSorted<Resource>(
      A.Resources, B.Resources,
      [](const Resource &X, const Resource &Y) { return X.Id->Id < Y.Id->Id; },
      Visit);
}

/// Whether the entry has acquired it.
static bool isAcquired(Value Id) {
  return Id->object() && Id->object()->Lives == Storage::Acquired &&
         !Id->object()->FoundIn;
}

/// What identifies a known object or function in a value, else null.
static Value identityOf(Value V) {
  return V && (V->object() || V->Is == Kind::Function) ? withoutOffset(V)
                                                       : nullptr;
}

/// Whether \p V is what a member had at the start, and has turned out null.
static bool isEmptyMember(const Path &P, Value V) {
  return V->Is == Kind::Object && V->object()->FoundIn && !P.mayExist(V);
}

static Value identityIn(const Path &P, const Cell *Holding) {
  return Holding && !isEmptyMember(P, Holding->Held) ? identityOf(Holding->Held)
                                                     : nullptr;
}

static bool conflict(const Path &A, const Resource *InA, const Path &B,
                     const Resource *InB) {
  const Value Id = (InA ? InA : InB)->Id;
  if (!isAcquired(Id))
    return false;
  auto StateOf = [](const Resource *State) {
    return !State              ? 0
           : State->ReleasedAt ? 1
                               : 2 + (State->Owner == Ownership::HandedOn);
  };
  // One that was not acquired is in whatever state suits.
  return StateOf(InA) != StateOf(InB) && (!InA || A.mayExist(Id)) &&
         (!InB || B.mayExist(Id));
}

/// How many things that matter tell two paths apart, counted up to \p Enough.
static unsigned distance(const Path &A, const Path &B, unsigned Enough) {
  unsigned Count = (A.Alive != B.Alive) + (A.Doomed != B.Doomed);
  for (auto [X, Y] : llvm::zip(A.Stack, B.Stack))
    Count += identityOf(X) != identityOf(Y);
  zipResources(A, B, [&](const Resource *InA, const Resource *InB) {
    Count += conflict(A, InA, B, InB);
    return Count < Enough;
  });
  if (Count < Enough)
    zipCells(A, B, [&](const Cell *InA, const Cell *InB) {
      if (!InA || !InB || InA->Held != InB->Held)
        Count += identityIn(A, InA) != identityIn(B, InB);
      return Count < Enough;
    });
  return Count;
}

void Join::run() {
  Assumptions Known = A.Known;
  Gate = Known.join(B.Known, T);
  std::vector<Cell> Joined = joinCells();
  for (auto [X, Y] : llvm::zip_equal(A.Stack, B.Stack))
    X = join(X, Y);
  for (Path *Side : {&A, &B})
    for (const Value Object : Side->Alive)
      if (!llvm::is_contained((Side == &A ? B : A).Alive, Object))
        Abandoned.push_back(Object);
  for (const Value V : Abandoned)
    for (Path *Side : {&A, &B})
      R.Mem.escape(*Side, V);
  llvm::erase_if(A.Alive, [&](Value Object) {
    return !llvm::is_contained(B.Alive, Object);
  });
  joinResources();
  R.Events.join(A, B, *this);
  A.Capturing = A.Capturing == Path::Capture::Off ? B.Capturing : A.Capturing;
  A.Failing &= B.Failing;
  A.Doomed |= B.Doomed;
  A.MayHaveLeaked |= B.MayHaveLeaked;
  A.Overwrote |= B.Overwrote;
  A.Memory.assign(std::move(Joined));
  A.Known = std::move(Known);
}

Join::Join(Path &A, Path &B, Run &R) : A(A), B(B), R(R), T(R.T) {}

Value Join::join(Value X, Value Y) {
  if (X == Y)
    return X;
  X = isEmptyMember(A, X) ? T.integer(0) : A.Known.resolve(X);
  Y = isEmptyMember(B, Y) ? T.integer(0) : B.Known.resolve(Y);
  if (identityOf(X) != identityOf(Y)) {
    Abandoned.append({X, Y});
    return T.symbol();
  }
  if (X->Is == Kind::Undefined || Y->Is == Kind::Undefined)
    return X->Is == Kind::Undefined ? Y : X;
  if (const Value Base = X != Y ? identityOf(X) : nullptr)
    return T.offset(Base, join(T.subtract(X, Base), T.subtract(Y, Base)));
  if (X->Size + Y->Size + Gate->Size < budget::host::JoinedSize)
    return T.select(Gate, X, Y);
  R.note(Shortfall::Approximation,
         "a value that differs between many paths is taken for unknown");
  for (const Value Lost : {X, Y})
    forEachTerm(Lost, [&](Value Part) {
      Untraceable.insert(Part);
      return Part->HasStatus;
    });
  const Range Values = A.Known.rangeOf(X) | B.Known.rangeOf(Y);
  if (Values.empty() || Values.single())
    return X;
  const Value Any = T.symbol(Values.low(), Values.high());
  return Values.contains(0) ? Any : T.select(Any, Any, T.integer(Values.low()));
}

std::vector<Cell> Join::joinCells() {
  std::vector<Cell> Joined;
  Joined.reserve(A.Memory.all().size());
  zipCells(A, B, [&](const Cell *InA, const Cell *InB) {
    const Value Place = (InA ? InA : InB)->Place;
    if (InA && InB && InA->Held == InB->Held)
      Joined.push_back(*InA);
    else if (Place->is(Slot::ObjectDefault) || Place->is(Slot::BufferDefault))
      Joined.push_back({Place, T.symbol()});
    else
      Joined.push_back(
          {Place, join(R.Mem.read(A, Place), R.Mem.read(B, Place))});
    return true;
  });
  return Joined;
}

static Value releasedIf(const Resource &State, Terms &T) {
  return State.ReleasedIf ? State.ReleasedIf
                          : T.integer(State.ReleasedAt != nullptr);
}

Resource Join::join(const Resource &X, const Resource &Y) {
  auto JoinIfKnown = [&](Value P, Value Q) {
    return P && Q ? join(P, Q) : nullptr;
  };
  Resource Result = X.ReleasedAt ? X : Y;
  Result.Owner = weaker(X.Owner, Y.Owner);
  Result.Pinned = X.Pinned || Y.Pinned;
  Result.Registered = X.Registered && Y.Registered;
  Result.Bytes = JoinIfKnown(X.Bytes, Y.Bytes);
  Result.Mode = JoinIfKnown(X.Mode, Y.Mode);
  Result.Stream = X.Stream == Y.Stream ? X.Stream : nullptr;

  if (Result.ReleasedAt && !isAcquired(X.Id))
    Result.ReleasedIf = join(releasedIf(X, T), releasedIf(Y, T));
  return Result;
}

void Join::joinResources() {
  std::vector<Resource> Joined;
  zipResources(A, B, [&](const Resource *InA, const Resource *InB) {
    const Resource &Any = InA ? *InA : *InB;
    if (conflict(A, InA, B, InB))
      Joined.push_back({Any.Id, Ownership::HandedOn, true});
    else if (Any.Id->object() && Any.Id->object()->FoundIn && !(InA && InB))
      Joined.push_back({Any.Id, Ownership::HandedOn, true});
    else if (!isAcquired(Any.Id))
      Joined.push_back(
          join(InA ? *InA : Resource{Any.Id}, InB ? *InB : Resource{Any.Id}));
    else if (InA && InB && A.mayExist(Any.Id) == B.mayExist(Any.Id))
      Joined.push_back(join(*InA, *InB));
    else if (InA && InB)
      Joined.push_back(A.mayExist(Any.Id) ? *InA : *InB);
    return true;
  });
  A.Resources = std::move(Joined);
}

/// The one resource by which \p With differs from \p Without, which has null in
/// its place. Else null.
static Value optionalResource(const Path &With, const Path &Without) {
  const Resource *State = nullptr;
  unsigned Conflicts = 0;
  zipResources(With, Without, [&](const Resource *InA, const Resource *InB) {
    if (conflict(With, InA, Without, InB)) {
      ++Conflicts;
      State = InB ? nullptr : InA;
    }
    return Conflicts < 2;
  });
  if (Conflicts != 1 || !State || State->ReleasedAt ||
      !With.Memory.under(State->Id).empty())
    return nullptr;
  unsigned Holders = 0;
  for (const Cell &Each : With.Memory.all())
    if (const Value Other =
            Each.Held == State->Id ? Without.Memory.find(Each.Place) : nullptr)
      Holders += Other->integer() == 0;
  return Holders && distance(With, Without, Holders + 2) == Holders + 1
             ? State->Id
             : nullptr;
}

/// Gives both paths one resource that exists only under the condition which
/// tells them apart, so that they can be joined with nothing lost:
///
///   float *mask = nullptr;
///   if (masked) cudaMalloc(&mask, bytes);
///
/// \p Made has the replacements so far, by the resource and the condition.
static bool
shareOptional(Run &R, Path &With, Path &Without,
              llvm::DenseMap<std::pair<Value, Value>, Value> &Made) {
  const Value Old = optionalResource(With, Without);
  const Value Gate =
      Old ? With.Known.conditionAgainst(Without.Known, R.T) : nullptr;
  if (!Gate)
    return false;
  const Value Exists = With.Known.truth(Old) == true
                           ? Gate
                           : R.T.both(Gate, Old->object()->Exists);
  Value &New = Made[{Old, Exists}];
  if (!New) {
    New = R.create(Storage::Acquired);
    *New->object() = *Old->object();
    New->object()->Exists = Exists;
  }
  Resource State = *With.find(Old);
  State.Id = New;
  llvm::erase_if(With.Resources,
                 [&](const Resource &Each) { return Each.Id == Old; });
  With.record(New) = Without.record(New) = State;
  for (const Cell &Each : llvm::to_vector(With.Memory.all()))
    if (Each.Held == Old)
      for (Path *Side : {&With, &Without})
        Side->Memory.set(Each.Place, New);
  return true;
}

// The youngest paths join first, since they are the last to have parted.
void joinAlike(Run &R, Paths &All) {
  auto JoinInto = [&](size_t Into, size_t From) {
    R.Steps += 1 + All[From].Memory.all().size() / 16;
    Join(All[Into], All[From], R).run();
    All.erase(All.begin() + From);
  };
  for (size_t From = All.size(); From-- > 1;)
    for (size_t Into = From; Into-- > 0;)
      if (distance(All[Into], All[From], 1) == 0) {
        JoinInto(Into, From);
        break;
      }
  if (All.size() > budget::host::Paths) {
    llvm::DenseMap<std::pair<Value, Value>, Value> Made;
    for (size_t Before = 0; std::exchange(Before, All.size()) != All.size();)
      for (size_t From = All.size(); From-- > 1;)
        for (size_t Into = From; Into-- > 0;)
          if (distance(All[Into], All[From], 1) == 0 ||
              shareOptional(R, All[Into], All[From], Made) ||
              shareOptional(R, All[From], All[Into], Made)) {
            JoinInto(Into, From);
            break;
          }
  }
  while (All.size() > budget::host::Paths) {
    R.note(Shortfall::Gap, "so many paths differ in their resources that some "
                           "resources are not followed from here");
    size_t Nearest = 0;
    unsigned Least = -1;
    for (size_t Into = 0; Into + 1 < All.size(); ++Into)
      if (const unsigned Apart = distance(All[Into], All.back(), Least);
          Apart < Least) {
        Least = Apart;
        Nearest = Into;
      }
    JoinInto(Nearest, All.size() - 1);
  }
}

} // namespace cudatidy::host
