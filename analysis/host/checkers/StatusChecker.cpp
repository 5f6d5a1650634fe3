#include "analysis/host/checkers/StatusChecker.h"
#include "llvm/ADT/StringExtras.h"

namespace cudatidy::host {

using ir::Usage;
using models::Effect;

static SmallVector<Value, 2> statusesIn(Value V) {
  SmallVector<Value, 2> Found;
  forEachTerm(V, [&](Value Part) {
    if (Part->Is == Kind::Status)
      Found.push_back(Part);
    return Part->HasStatus;
  });
  return Found;
}

void StatusChecker::noteError(Path &P, Value Error, unsigned Time) {
  StatusState &State = change(P);
  Value Earlier =
      State.LastError ? P.Known.resolve(State.LastError) : R->T.integer(0);
  // An error that has been looked at has been dealt with.
  if (Earlier->Size > budget::host::LastErrorSize ||
      (!Launches.hasOpenLaunchBefore(P, Time) &&
       !Failures.hasToleratedFailure(P) &&
       llvm::none_of(State.Unread, std::mem_fn(&UnreadStatus::IsRuntime))))
    Earlier = R->T.integer(0);
  State.LastError = R->T.select(Error, Error, Earlier);
}

void StatusChecker::expectRead(Path &P, UnreadStatus New) {
  StatusFate &Fate = fateOf(New.At);
  Fate.CleansUp |= R->InDestructor || P.Failing;
  if (P.Known.truth(New.Status) == false)
    return;
  Fate.MayFail = true;
  const Usage How = New.At->Node->usage();
  New.IsDropped = How == Usage::Dropped;
  if (How == Usage::Voided || (New.IsDropped && !New.IsRuntime))
    return;
  std::vector<UnreadStatus> &Unread = change(P).Unread;
  Unread.push_back(New);
  // One that is plainly dropped is reported with no help from a path.
  if (Unread.size() > budget::host::UnreadStatuses && Unread.front().IsDropped)
    Unread.erase(Unread.begin());
  keepNewest(*R, Unread, budget::host::UnreadStatuses,
             "so many statuses are unread that this one is forgotten");
}

void StatusChecker::relyOn(const Path &P, Value V, const Node *At,
                           bool Writes) {
  for (const UnreadStatus &Each : stateOf(P).Unread) {
    if (!Each.Product || !isInBuffer(V, withoutOffset(Each.Product)))
      continue;
    const bool MadeIt = V->object() && V->object()->Made == Each.At;
    if ((MadeIt || !Writes) && !fateOf(Each.At).ReliedOn && Each.mayHoldOn(P))
      fateOf(Each.At).ReliedOn = R->here(At);
  }
}

void StatusChecker::beforeCall(Path &P, const ApiCall &Call) {
  for (const auto [Index, Argument] : llvm::enumerate(Call.Arguments))
    if (Call.uses(Index) && Call.Api.argument(models::Role::New) != Index) {
      const models::Access *Use = Call.accessTo(Index);
      relyOn(P, Argument, Call.At->Node, Use && Use->Writes);
    }
}

/// Gives \p Unknown where no error is known, since work that the engine did not
/// see may have failed.
Value StatusChecker::readLastError(Path &P, const ApiCall &Call,
                                   Value Unknown) {
  const bool IsRead = Call.At->Node->usage() == Usage::Used;
  const bool Clears = Call.Api.Does == Effect::TakeLastError;
  StatusState &State = change(P);
  llvm::erase_if(State.Unread, [&](UnreadStatus &Each) {
    const bool IsReadBack = Each.IsRuntime && IsRead;
    fateOf(Each.At).ReadBack |= IsReadBack;
    Each.IsRuntime &= !Clears;
    return IsReadBack;
  });
  const Value Error =
      State.LastError ? P.Known.resolve(State.LastError) : nullptr;
  if (Clears)
    State.LastError = nullptr;
  return !Error || P.Known.truth(Error) == false ? Unknown : Error;
}

void StatusChecker::afterCall(Path &P, const ApiCall &Call, Value &Result) {
  if (!Call.givesStatus())
    return;
  const StatusOrigin From = R->Statuses.lookup(Result);
  if (Call.readsLastError()) {
    Result = R->T.status(readLastError(P, Call, (*Result)[0]));
    R->Statuses[Result] = From;
  }
  if (Call.Api.Does == Effect::Reset)
    change(P).LastError = nullptr;
  if (From.SetsLastError)
    noteError(P, (*Result)[0], Call.Time);
  const models::Access *Written =
      llvm::find_if(Call.Api.Accesses, std::mem_fn(&models::Access::Writes));
  expectRead(P, {{Call.Time, nullptr, Call.At},
                 Result,
                 Written != Call.Api.Accesses.end() ? Call.at(Written->Argument)
                                                    : Call.Acquired,
                 From.SetsLastError});
}

void StatusChecker::onStatus(Path &P, Value Status, const Site *At,
                             unsigned Time) {
  expectRead(P, {{Time, nullptr, At},
                 Status,
                 nullptr,
                 At->Node->Of->Status == models::Library::Runtime});
}

void StatusChecker::onLaunch(Path &P, const LaunchCall &Call) {
  const Node *At = Call.At->Node;
  if (!stateOf(P).Unread.empty()) {
    relyOn(P, Call.Stream, At, false);
    for (const Value Argument : Call.Arguments)
      R->Mem.forEachReachable(
          P, Argument, [&](Value Address) { relyOn(P, Address, At, false); });
  }
  // The kernel may read any symbol that a copy has written.
  for (const UnreadStatus &Each : stateOf(P).Unread)
    if (const Object *Written = Each.Product ? Each.Product->object() : nullptr;
        Written && Written->Lives == Storage::Global)
      relyOn(P, Each.Product, At, false);
  noteError(P, R->unknown(), Call.Time);
}

void StatusChecker::beforeUnseenCall(Path &P, const Call &Made,
                                     ArrayRef<Value> Operands) {
  for (const Value Argument : Operands.drop_front(Made.HasObject))
    R->Mem.forEachReachable(P, Argument, [&](Value Each) {
      R->inspect(P, Each);
      relyOn(P, Each, Made.Node, false);
    });
}

/// A status that is dropped stays dropped unless what follows is plainly there
/// to check: it is named so, and is given nothing but a message or a place.
///
///   cudaMemcpy(to, from, bytes, kind);
///   check_cuda_error("upload");
static bool looksLikeErrorCheck(const ir::Function *Callee) {
  auto SpeaksOfErrors = [](StringRef Word) {
    return Word.contains("check") || Word.contains("error") ||
           Word.starts_with("err") || Word.ends_with("err") ||
           Word.contains("errchk");
  };
  const std::string Name =
      Callee ? llvm::convertToSnakeFromCamelCase(Callee->Name) : "";
  return Callee && llvm::any_of(llvm::split(Name, '_'), SpeaksOfErrors) &&
         llvm::all_of(Callee->Parameters, [](const ir::Variable *Each) {
           const ir::Type &Of = *Each->Of;
           return Of.isInteger() || Of.isReference() ||
                  (Of.isPointer() && Of.Element->IsCharacter);
         });
}

// It may read what is stored for it.
void StatusChecker::onUnseenCode(Path &P, const ir::Function *Callee) {
  const bool ReadsLastError = looksLikeErrorCheck(Callee);
  StatusState &State = change(P);
  llvm::erase_if(State.Unread, [&](const UnreadStatus &Each) {
    const bool IsReadBack = Each.IsRuntime && ReadsLastError;
    fateOf(Each.At).ReadBack |= IsReadBack;
    return IsReadBack || (Each.IsKept && !Each.Overwritten);
  });
  State.LastError = nullptr;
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

void StatusChecker::onStore(Path &P, Value Place, Value New, const Node *At) {
  if (stateOf(P).Unread.empty())
    return;
  const Value Old = P.Memory.find(Place);
  const SmallVector<Value, 2> Stored = statusesIn(New);
  if (Old && Old->HasStatus && !P.Failing)
    for (const Value Status : statusesIn(P.Known.resolve(Old)))
      for (UnreadStatus &Each : change(P).Unread)
        if (Each.Status == Status && !Each.Overwritten && Each.mayHoldOn(P) &&
            !llvm::is_contained(Stored, Status) && !isHeld(P, Status, Place))
          Each.Overwritten = R->here(At);

  const Object *Whole = Place->object();
  if (Stored.empty() || (Whole && Whole->isInFrame() && Place == Place->Root))
    return;
  for (UnreadStatus &Each : change(P).Unread)
    if (llvm::is_contained(Stored, Each.Status)) {
      Each.IsKept = fateOf(Each.At).Read = true;
      // An element cannot be told from its neighbours in a later round.
      if (Place != Place->Root && !Place->field())
        Each.When = R->T.integer(0);
    }
}

void StatusChecker::onInspect(Path &P, Value V) {
  for (const Value Status : statusesIn(V)) {
    fateOf(R->Statuses.lookup(Status).At).Read = true;
    auto IsThat = [&](const UnreadStatus &Each) {
      return Each.Status == Status && !Each.Overwritten;
    };
    if (llvm::any_of(stateOf(P).Unread, IsThat))
      llvm::erase_if(change(P).Unread, IsThat);
  }
}

void StatusChecker::onExit(Path &P, const Exit &) {
  for (const UnreadStatus &Each : stateOf(P).Unread) {
    // The callers may yet read the last error.
    if ((Each.IsDropped && !R->Entry.IsRoot) || !Each.mayHoldOn(P))
      continue;
    StatusFate &Fate = fateOf(Each.At);
    Fate.Lost |= !P.Failing && !P.Doomed;
    if (!Fate.Overwritten)
      Fate.Overwritten = Each.Overwritten;
  }
}

void StatusChecker::join(Path &A, const Path &B, Join &Both) {
  const StatusState &InA = stateOf(A), &InB = stateOf(B);
  if (&InA == &InB && InA.Unread.empty())
    return;
  StatusState Joined{joinPending<UnreadStatus>(
      R->T, Both, A, InA.Unread, B, InB.Unread,
      [](UnreadStatus &X, const UnreadStatus &Y) {
        X.IsKept |= Y.IsKept;
        X.Overwritten = X.Overwritten ? X.Overwritten : Y.Overwritten;
      })};
  // A status that can no longer be followed may be read.
  llvm::erase_if(Joined.Unread, [&](const UnreadStatus &Each) {
    return Both.hasLost(Each.Status);
  });
  const Value None = R->T.integer(0);
  Joined.LastError = Both.join(InA.LastError ? InA.LastError : None,
                               InB.LastError ? InB.LastError : None);
  change(A) = std::move(Joined);
}

void StatusChecker::dump(const Path &P, raw_ostream &Out) {
  for (const UnreadStatus &Each : stateOf(P).Unread)
    dumpPending(*R, Out, "has not read the status of", Each);
}

} // namespace cudatidy::host
