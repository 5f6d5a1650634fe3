#include "analysis/host/Merge.h"

namespace cudatidy::host {

constexpr size_t MaxPaths = 12;
/// A joined value with more nodes than this becomes a plain unknown.
constexpr unsigned MaxJoinedSize = 64;

/// Visits two sorted lists side by side. An item that one lacks is null.
template <typename Item, typename Less, typename Visitor>
static void zipSorted(ArrayRef<Item> A, ArrayRef<Item> B, Less Precedes,
                      Visitor Visit) {
  while (!A.empty() || !B.empty()) {
    const bool InA = B.empty() || (!A.empty() && !Precedes(B[0], A[0]));
    const bool InB = A.empty() || (!B.empty() && !Precedes(A[0], B[0]));
    if (!Visit(InA ? A.data() : nullptr, InB ? B.data() : nullptr))
      return;
    A = A.drop_front(InA);
    B = B.drop_front(InB);
  }
}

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

static bool isAcquired(Value Id) {
  return Id->object() && Id->object()->Lives == Storage::Acquired;
}

/// What identifies a known object or function in a value, else null.
static Value identityOf(Value V) {
  return V && (V->object() || V->Is == Kind::Function) ? withoutOffset(V)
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
        Count += identityOf(InA ? InA->Held : nullptr) !=
                 identityOf(InB ? InB->Held : nullptr);
      return Count < Enough;
    });
  return Count;
}

namespace {

/// Makes the path A stand for the path B too.
class Join {
public:
  Join(Path &A, Path &B, Run &R, Memory &Mem) : A(A), B(B), T(R.T), Mem(Mem) {}

  void run() {
    dropImpossible(A);
    dropImpossible(B);
    Assumptions Known = A.Known;
    Gate = Known.join(B.Known, T);
    std::vector<Cell> Joined = joinCells();
    for (auto [X, Y] : llvm::zip(A.Stack, B.Stack))
      X = join(X, Y);
    for (Path *Side : {&A, &B})
      for (const Value Object : Side->Alive)
        if (!llvm::is_contained((Side == &A ? B : A).Alive, Object))
          Abandoned.push_back(Object);
    for (const Value V : Abandoned)
      for (Path *Side : {&A, &B})
        Mem.escape(*Side, V);
    llvm::erase_if(A.Alive, [&](Value Object) {
      return !llvm::is_contained(B.Alive, Object);
    });
    joinResources();
    joinPending();
    A.Memory.assign(std::move(Joined));
    A.Known = std::move(Known);
  }

private:
  Value join(Value X, Value Y) {
    if (X == Y)
      return X;
    X = A.Known.resolve(X);
    Y = B.Known.resolve(Y);
    if (identityOf(X) != identityOf(Y)) {
      Abandoned.append({X, Y});
      return T.symbol();
    }
    if (X->Is == Kind::Undefined || Y->Is == Kind::Undefined)
      return X->Is == Kind::Undefined ? Y : X;
    if (const Value Base = X != Y ? identityOf(X) : nullptr)
      return T.offset(Base, join(T.subtract(X, Base), T.subtract(Y, Base)));
    if (X->Size + Y->Size + Gate->Size < MaxJoinedSize)
      return T.select(Gate, X, Y);
    // A status that can no longer be followed may be read.
    for (const Value Lost : {X, Y})
      forEachTerm(Lost, [&](Value Part) {
        Untraceable.insert(Part);
        return Part->HasStatus;
      });
    const Range Values = A.Known.rangeOf(X) | B.Known.rangeOf(Y);
    if (Values.empty() || Values.single())
      return X;
    const Value Any = T.symbol(Values.low(), Values.high());
    return Values.contains(0) ? Any
                              : T.select(Any, Any, T.integer(Values.low()));
  }

  Value joinIfKnown(Value X, Value Y) { return X && Y ? join(X, Y) : nullptr; }

  std::vector<Cell> joinCells() {
    std::vector<Cell> Joined;
    Joined.reserve(A.Memory.all().size());
    zipCells(A, B, [&](const Cell *InA, const Cell *InB) {
      const Value Place = (InA ? InA : InB)->Place;
      if (InA && InB && InA->Held == InB->Held)
        Joined.push_back(*InA);
      else if (Place->is(Slot::ObjectDefault) || Place->is(Slot::BufferDefault))
        Joined.push_back({Place, T.symbol()});
      else
        Joined.push_back({Place, join(Mem.read(A, Place), Mem.read(B, Place))});
      return true;
    });
    return Joined;
  }

  Value releasedIf(const Resource &State) {
    return State.ReleasedIf ? State.ReleasedIf
                            : T.integer(State.ReleasedAt != nullptr);
  }

  Resource join(const Resource &X, const Resource &Y) {
    Resource Result = X.ReleasedAt ? X : Y;
    Result.Owner = std::max(X.Owner, Y.Owner);
    Result.Filled = X.Filled || Y.Filled;
    Result.FilledBytes = std::max(X.FilledBytes, Y.FilledBytes);
    Result.Pinned = X.Pinned || Y.Pinned;
    Result.Registered = X.Registered && Y.Registered;
    Result.Bytes = joinIfKnown(X.Bytes, Y.Bytes);
    Result.Mode = joinIfKnown(X.Mode, Y.Mode);
    Result.Stream = X.Stream == Y.Stream ? X.Stream : nullptr;
    Result.OnlyWriter = X.OnlyWriter == Y.OnlyWriter ? X.OnlyWriter : nullptr;
    if (Result.ReleasedAt && !isAcquired(X.Id))
      Result.ReleasedIf = join(releasedIf(X), releasedIf(Y));
    return Result;
  }

  void joinResources() {
    std::vector<Resource> Joined;
    zipResources(A, B, [&](const Resource *InA, const Resource *InB) {
      const Resource &Any = InA ? *InA : *InB;
      if (conflict(A, InA, B, InB))
        Joined.push_back({Any.Id, Ownership::HandedOn, true, true});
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

  static void dropImpossible(Path &P) {
    auto IsImpossible = [&](const Pending &Item) {
      return Item.When && P.Known.truth(Item.When) == false;
    };
    llvm::erase_if(P.Unread, IsImpossible);
    llvm::erase_if(P.Tolerated, IsImpossible);
    llvm::erase_if(P.Launches, IsImpossible);
    llvm::erase_if(P.InFlight, IsImpossible);
  }

  /// An item that only one path has stays, under the condition of that path.
  template <typename Item, typename Combiner>
  void join(std::vector<Item> &InA, const std::vector<Item> &InB,
            Combiner Combine) {
    auto ConditionOf = [&](const Item *Each) {
      return !Each ? T.integer(0) : Each->When ? Each->When : T.integer(1);
    };
    std::vector<Item> Joined;
    zipSorted<Item>(
        InA, InB, [](const Item &X, const Item &Y) { return X.Born < Y.Born; },
        [&](const Item *X, const Item *Y) {
          Item Result = X ? *X : *Y;
          Result.When = T.select(Gate, ConditionOf(X), ConditionOf(Y));
          if (X && Y)
            Combine(Result, *Y);
          if (Result.When->Size < MaxJoinedSize)
            Joined.push_back(std::move(Result));
          return true;
        });
    InA = std::move(Joined);
  }

  void joinPending() {
    // A wait that only one path has may be a loop's, or guarded in a way that
    // the engine cannot see through.
    for (auto [Side, Other] : {std::pair(&A, &B), std::pair(&B, &A)})
      llvm::erase_if(Side->InFlight, [Other = Other](const Work &Each) {
        return Other->LastWait > Each.Born &&
               llvm::none_of(Other->InFlight, [&](const Work &There) {
                 return There.Born == Each.Born;
               });
      });
    join(A.InFlight, B.InFlight, [](Work &X, const Work &Y) {
      for (const Value Stream : Y.Streams)
        if (!llvm::is_contained(X.Streams, Stream))
          X.Streams.push_back(Stream);
      for (const Value Event : Y.Events)
        if (!llvm::is_contained(X.Events, Event))
          X.Events.push_back(Event);
    });
    join(A.Unread, B.Unread, [](UnreadStatus &X, const UnreadStatus &Y) {
      X.IsKept |= Y.IsKept;
      X.Overwritten = X.Overwritten ? X.Overwritten : Y.Overwritten;
    });
    llvm::erase_if(A.Unread, [&](const UnreadStatus &Each) {
      return Untraceable.contains(Each.Status);
    });
    join(A.Tolerated, B.Tolerated, [](auto &, const auto &) {});
    join(A.Launches, B.Launches, [](OpenLaunch &X, const OpenLaunch &Y) {
      X.ErrorTaken |= Y.ErrorTaken;
      X.Finished |= Y.Finished;
    });
    const Value None = T.integer(0);
    A.LastError = join(A.LastError ? A.LastError : None,
                       B.LastError ? B.LastError : None);
    A.LastCleared = std::max(A.LastCleared, B.LastCleared);
    A.LastWait = std::max(A.LastWait, B.LastWait);
    A.Capturing = std::max(A.Capturing, B.Capturing);
    A.Failing &= B.Failing;
    A.Doomed |= B.Doomed;
    A.MayHaveLeaked |= B.MayHaveLeaked;
    A.Overwrote |= B.Overwrote;
  }

  Path &A, &B;
  Terms &T;
  Memory &Mem;
  /// True on A and false on B.
  Value Gate = nullptr;
  SmallVector<Value, 4> Abandoned;
  llvm::SmallPtrSet<Value, 4> Untraceable;
};

} // namespace

// The youngest paths join first, since they are the last to have parted.
void merge(Paths &All, Run &R, Memory &Mem) {
  auto JoinInto = [&](size_t Into, size_t From) {
    R.Steps += 1 + All[From].Memory.all().size() / 16;
    Join(All[Into], All[From], R, Mem).run();
    All.erase(All.begin() + From);
  };
  for (size_t From = All.size(); From-- > 1;)
    for (size_t Into = From; Into-- > 0;)
      if (distance(All[Into], All[From], 1) == 0) {
        JoinInto(Into, From);
        break;
      }
  while (All.size() > MaxPaths) {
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
