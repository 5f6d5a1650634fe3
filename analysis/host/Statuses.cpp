#include "analysis/host/Statuses.h"

namespace cudatidy::host {

/// A path follows at most so many unread statuses and tolerated failures.
constexpr size_t MaxUnread = 64, MaxTolerated = 32;
constexpr unsigned MaxLastErrorSize = 24;

static SmallVector<Value, 2> statusesIn(Value V) {
  SmallVector<Value, 2> Found;
  forEachTerm(V, [&](Value Part) {
    if (Part->Is == Kind::Status)
      Found.push_back(Part);
    return Part->HasStatus;
  });
  return Found;
}

void Statuses::noteError(Path &P, Value Error) {
  Value Earlier = P.LastError ? P.Known.resolve(P.LastError) : R.T.integer(0);
  // An error that has been looked at has been dealt with.
  if (Earlier->Size > MaxLastErrorSize ||
      (P.Launches.empty() && P.Tolerated.empty() &&
       llvm::none_of(P.Unread, std::mem_fn(&UnreadStatus::IsRuntime))))
    Earlier = R.T.integer(0);
  P.LastError = R.T.select(Error, Error, Earlier);
}

void Statuses::expectRead(Path &P, UnreadStatus New) {
  StatusFate &Fate = fateOf(New.At);
  Fate.CleansUp |= R.InDestructor || P.Failing;
  if (P.Known.truth(New.Status) == false)
    return;
  Fate.MayFail = true;
  const Usage How = R.Unit.Uses.of(New.At->Node, New.At->Function);
  New.IsDropped = How == Usage::Dropped;
  if (How == Usage::Voided || (New.IsDropped && !New.IsRuntime))
    return;
  P.Unread.push_back(New);
  keepNewest(P.Unread, MaxUnread);
}

void Statuses::produce(Path &P, Value Status, const Site *At, unsigned Time,
                       const api::Function &Api, Value Product) {
  const bool IsQuery = Api.Does == api::Effect::Query;
  const bool IsRuntime = Api.Status == api::Library::Runtime && !IsQuery &&
                         Api.Does != api::Effect::TakeLastError &&
                         Api.Does != api::Effect::PeekLastError;
  Origins[Status] = {At, Time, IsRuntime, IsQuery};
  if (IsRuntime)
    noteError(P, (*Status)[0]);
  expectRead(P, {{Time, nullptr, At}, Status, Product, IsRuntime});
}

void Statuses::forward(Path &P, Value Status, const Site *At, unsigned Time,
                       api::Library Of) {
  read(P, (*Status)[0]);
  Origins[Status] = {At, Time, false, false};
  // A failure that the caller drops is that call's finding.
  if (R.Unit.Uses.of(At->Node, At->Function) == Usage::Dropped)
    llvm::erase_if(P.Tolerated, [&](const ToleratedFailure &Each) {
      return Each.At->seenFrom(At->depth()) == At;
    });
  expectRead(
      P, {{Time, nullptr, At}, Status, nullptr, Of == api::Library::Runtime});
}

void Statuses::read(Path &P, Value V) {
  if (!V->HasStatus)
    return;
  for (const Value Status : statusesIn(V)) {
    fateOf(Origins[Status].At).Read = true;
    llvm::erase_if(P.Unread, [&](const UnreadStatus &Each) {
      return Each.Status == Status && !Each.Overwritten;
    });
  }
}

void Statuses::tested(Path &P, Value Condition, bool OnlyLogs) {
  forEachTerm(Condition, [&](Value Part) {
    if (Part->Is == Kind::Object && !P.mayExist(Part))
      P.Failing = true;
    if (Part->Is != Kind::Status || P.Known.truth(Part) != true)
      return Part->HasStatus || Part->Is == Kind::Test;
    const Origin &From = Origins[Part];
    P.Failing |= !From.IsQuery;
    const auto At =
        llvm::partition_point(P.Tolerated, [&](const Pending &Each) {
          return Each.Born < From.Time;
        });
    const bool IsListed = At != P.Tolerated.end() && At->Born == From.Time;
    // A failure that is only printed was not expected, and stays a failure.
    if (OnlyLogs && IsListed)
      P.Tolerated.erase(At);
    else if (!OnlyLogs && !IsListed && From.SetsLastError && P.LastError &&
             From.Time > P.LastCleared)
      P.Tolerated.insert(At, {{From.Time, nullptr, From.At}, Part});
    keepNewest(P.Tolerated, MaxTolerated);
    for (ToleratedFailure &Each : P.Tolerated)
      Each.IsExpected |= Each.Status == Part && P.Known.number(Part);
    return true;
  });
}

static bool isHeld(const Path &P, Value Status, Value ExceptAt) {
  auto Holds = [&](Value V) {
    return V->HasStatus && llvm::is_contained(statusesIn(V), Status);
  };
  return llvm::any_of(P.Stack, Holds) ||
         llvm::any_of(P.Memory.all(), [&](const Cell &Each) {
           return Each.Place != ExceptAt && Holds(Each.Held);
         });
}

void Statuses::store(Path &P, Value Place, Value New, const Stmt *Node) {
  const Value Old = P.Memory.find(Place);
  const SmallVector<Value, 2> Stored = statusesIn(New);
  if (Old && Old->HasStatus && !P.Failing)
    for (const Value Status : statusesIn(P.Known.resolve(Old)))
      for (UnreadStatus &Each : P.Unread)
        if (Each.Status == Status && !Each.Overwritten && P.allows(Each) &&
            !llvm::is_contained(Stored, Status) && !isHeld(P, Status, Place))
          Each.Overwritten = R.here(Node);

  const Object *Whole = Place->object();
  if (Whole && Whole->Lives == Storage::Local && Place == Place->Root)
    return;
  for (UnreadStatus &Each : P.Unread)
    if (llvm::is_contained(Stored, Each.Status)) {
      Each.IsKept = fateOf(Each.At).Read = true;
      // An element cannot be told from its neighbours in a later round.
      if (Place != Place->Root && !Place->declaration())
        Each.When = R.T.integer(0);
    }
}

void Statuses::relyOn(Path &P, Value V, const Stmt *Node, bool Writes) {
  for (const UnreadStatus &Each : P.Unread) {
    if (!Each.Product || !isInBuffer(V, withoutOffset(Each.Product)))
      continue;
    const bool MadeIt = V->object() && V->object()->Made == Each.At;
    if ((MadeIt || !Writes) && !fateOf(Each.At).ReliedOn && P.allows(Each))
      fateOf(Each.At).ReliedOn = R.here(Node);
  }
}

void Statuses::launch(Path &P, const Site *At) {
  for (const UnreadStatus &Each : P.Unread)
    if (const Object *Written = Each.Product ? Each.Product->object() : nullptr;
        Written && Written->Lives == Storage::Global)
      relyOn(P, Each.Product, At->Node, false);
  for (ToleratedFailure &Each : P.Tolerated)
    if (!Each.LaterLaunch)
      Each.LaterLaunch = At;
  noteError(P, R.unknown());
}

Value Statuses::lastError(Path &P, const Site *At, Value Unknown, bool Clears) {
  const bool IsRead = R.Unit.Uses.of(At->Node, At->Function) == Usage::Used;
  for (const ToleratedFailure &Each : P.Tolerated)
    if (IsRead && Each.LaterLaunch && P.allows(Each) &&
        P.Known.allows(Each.Status))
      R.report(R.Facts.StaleErrors, {Each.At, Each.LaterLaunch, At}, At);
  llvm::erase_if(P.Unread, [&](UnreadStatus &Each) {
    const bool IsReadBack = Each.IsRuntime && IsRead;
    fateOf(Each.At).ReadBack |= IsReadBack;
    Each.IsRuntime &= !Clears;
    return IsReadBack;
  });
  const Value Error = P.LastError ? P.Known.resolve(P.LastError) : nullptr;
  if (Clears)
    clearLastError(P);
  // Work that the engine did not see may have failed.
  return !Error || P.Known.truth(Error) == false ? Unknown : Error;
}

void Statuses::forget(Path &P, bool ReadsLastError) {
  llvm::erase_if(P.Unread, [&](const UnreadStatus &Each) {
    const bool IsReadBack = Each.IsRuntime && ReadsLastError;
    fateOf(Each.At).ReadBack |= IsReadBack;
    return IsReadBack || (Each.IsKept && !Each.Overwritten);
  });
  clearLastError(P);
}

void Statuses::clearLastError(Path &P) {
  P.LastError = nullptr;
  P.LastCleared = R.now();
  P.Tolerated.clear();
}

void Statuses::end(Path &P, bool ReportsSuccess) {
  // Whoever launches next has no way to know.
  for (const ToleratedFailure &Each : P.Tolerated)
    if (ReportsSuccess && R.IsRoot && Each.IsExpected && P.allows(Each))
      R.report(R.Facts.StaleErrors, {Each.At, nullptr, nullptr}, Each.At);
  for (const UnreadStatus &Each : P.Unread) {
    // The callers may yet read the last error.
    if ((Each.IsDropped && !R.IsRoot) || !P.allows(Each))
      continue;
    StatusFate &Fate = fateOf(Each.At);
    Fate.Lost |= !P.Failing && !P.Doomed;
    if (!Fate.Overwritten)
      Fate.Overwritten = Each.Overwritten;
  }
}

} // namespace cudatidy::host
