// Finds what is never released. A loss on one path is only a candidate: whether
// it is a leak may depend on what other paths and other entries release.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/MemberFacts.h"
#include "analysis/host/engine/Resources.h"
#include "llvm/ADT/SetVector.h"

namespace cudatidy::host {
namespace {

struct Candidate {
  Leak Found;
  const Object *Leaked;
  /// It is a leak only if the same allocation is released by us elsewhere, or
  /// only if it is not.
  bool NeedsRelease = false, NeedsNoRelease = false;
  /// It is a leak only if no code releases what this member or global holds.
  const ir::Entity *UnlessReleased = nullptr;
  /// The verdict on its acquisition where it is lost. See Verdict.
  std::optional<bool> LostIf;
};

/// What a function that cannot be seen has made of the status of an
/// acquisition. Which answer means success shows only in which the code goes on
/// to use it:
///
///   if (failed(cudaMalloc(&data, bytes))) return;
///   cudaMemset(data, 0, bytes);
struct Verdict {
  Value Given = nullptr;
  /// By the answer.
  std::array<bool, 2> IsUsedIf{};
};

class LeakChecker : public Checker {
public:
  void beginEntry() override { Now = Entry(); }
  void endEntry(bool IsFinished) override;
  void finish(Session &Unit, bool IsComplete) override;

  void beforeCall(Path &P, const ApiCall &Call) override {
    for (const auto [Index, Argument] : llvm::enumerate(Call.Arguments))
      if (Call.uses(Index))
        noteUse(P, Argument);
  }
  void onLaunch(Path &P, const LaunchCall &Call) override {
    for (const Value Argument : Call.Arguments)
      noteUse(P, Argument);
    noteUse(P, Call.Stream);
  }
  void onEscape(Path &P, Value Address) override;
  void beforeUnseenCall(Path &P, const Call &Made,
                        ArrayRef<Value> Operands) override;
  void afterUnseenCall(Path &P, const Call &Made, Value Result) override;
  void onStore(Path &P, Value Place, Value New, const Node *) override;
  void onRelease(Path &P, Value Id, const Site *At) override;
  void onLoss(Path &P, const Resource &Lost, const Node *Where,
              Loss How) override;
  void onObjectEnd(Path &P, Value This, const Node *Where) override;
  void onExit(Path &P, const Exit &How) override;

private:
  void noteUse(const Path &P, Value V);
  bool isVetoed(const Candidate &Each);
  void noteFilledMembers(const Path &P);
  bool mayBeReleased(Session &Unit, const ir::Entity &Holder) const;
  void findForgottenMembers(Session &Unit) const;

  /// What is known of the running entry.
  struct Entry {
    std::vector<Candidate> Candidates;
    /// By the site that made the resource.
    llvm::DenseSet<const Site *> Released, ReleasedAfterLoan, LostOnSuccess;
    llvm::DenseMap<const Site *, const Site *> ReleasedAfterLoop;
    /// The resources that the unseen call being made can reach.
    SmallVector<Value, 4> Lending;
    /// The condition that the last call to which a resource was lent failed.
    llvm::DenseMap<Value, Value> RefusedIf;
    /// The resources whose status the unseen call being made is given.
    SmallVector<const Object *, 1> Judging;
    llvm::DenseMap<const Object *, Verdict> Verdicts;
  } Now;

  /// The members and globals whose resource some code may release, and the
  /// classes for all of whose members that holds.
  llvm::DenseSet<const ir::Entity *> ReleasedHolders;
  llvm::DenseSet<const ir::Type *> ReleasedClasses;
  /// Every entry came to its end, so those two lists lack nothing of this unit.
  bool HasSeenAll = false;
  std::vector<std::pair<Leak, const ir::Entity *>> Doubtful;
  /// Each throw that loses a caller's resource, and the leak reported for it.
  llvm::DenseMap<SourceLocation, const Node *> DroppingThrows;
  /// For each holder, a call that releases what an earlier call has put there.
  llvm::DenseMap<const ir::Entity *, const Site *> Releases;
  /// The holders that an entry leaves filled, each with those beside it.
  struct FilledMember {
    Leak Found;
    SmallVector<const ir::Entity *, 4> Siblings;
  };
  llvm::MapVector<const ir::Entity *, FilledMember> Filled;
};

} // namespace

void LeakChecker::onEscape(Path &, Value Address) {
  if (const ir::Entity *Holder = formerHolderOf(Address))
    ReleasedHolders.insert(Holder);
  else if (Address->object() && Address->object()->Lives == Storage::Global)
    ReleasedHolders.insert(holderOf(Address));
}

void LeakChecker::noteUse(const Path &P, Value V) {
  if (const auto Found = Now.Verdicts.find(V->object());
      Found != Now.Verdicts.end())
    if (const std::optional<bool> Answer = P.Known.truth(Found->second.Given))
      Found->second.IsUsedIf[*Answer] = true;
}

void LeakChecker::onStore(Path &P, Value Place, Value New, const Node *) {
  if (Place->field())
    noteUse(P, New);
  // It may be released through the other holder.
  if (const ir::Entity *Holder = formerHolderOf(New);
      Holder && Holder != holderAt(Place) && New == New->Root &&
      !(Place->object() && Place->object()->isInFrame()))
    ReleasedHolders.insert(Holder);
}

void LeakChecker::beforeUnseenCall(Path &P, const Call &Made,
                                   ArrayRef<Value> Operands) {
  // A method with a body is judged by itself.
  if (Made.HasObject && !Operands[0]->object() && Made.Callee->IsUserCode &&
      !Made.Callee->body())
    ReleasedClasses.insert(Made.Callee->Class->Canonical);
  Now.Lending.clear();
  Now.Judging.clear();
  if (Made.Node->Is == Op::Call && Made.Node->usage() == ir::Usage::Used &&
      Made.Node->Of->Is != ir::Type::Void && !Made.Node->Of->isPointer() &&
      Made.Node->Of->Status == models::Library::None)
    for (const Value Operand : Operands)
      for (const Resource &State : P.Resources)
        if (Operand->Is == Kind::Status && State.isOwned() &&
            State.Id->object()->Exists == R->T.negate((*Operand)[0]))
          Now.Judging.push_back(State.Id->object());
  if (Made.Node->Of->isInteger() && Made.Node->usage() == ir::Usage::Used)
    for (const Value Operand : Operands)
      R->Mem.forEachReachable(P, Operand, [&](Value Each) {
        if (Each->object() && Each->object()->Lives == Storage::Acquired)
          Now.Lending.push_back(Each->Root);
      });
}

void LeakChecker::afterUnseenCall(Path &, const Call &Made, Value Result) {
  for (const Object *Judged : Now.Judging)
    Now.Verdicts[Judged].Given = Result;
  for (const Value Id : Now.Lending)
    Now.RefusedIf[Id] =
        Made.Node->Of->Is == ir::Type::Bool ? R->T.negate(Result) : Result;
}

void LeakChecker::onRelease(Path &P, Value Id, const Site *At) {
  const Object *Pointee = Id->object();
  if (const ir::Entity *Holder = formerHolderOf(Id))
    Releases.try_emplace(Holder, At->seenFrom(0));
  if (!Pointee || Pointee->FoundIn)
    return onEscape(P, Id);
  if (Pointee->Holder)
    ReleasedHolders.insert(holderOf(Pointee->Holder));
  Now.Released.insert(Pointee->Made);
  // A release after a loan shows that the borrower did not keep it, unless it
  // had refused:
  //
  //   if (submit(job) != 0) delete job;
  const Value Refused = Now.RefusedIf.lookup(Id);
  if (const Resource *State = P.find(Id);
      State && State->Owner == Ownership::Lent &&
      !(Refused && P.Known.truth(Refused) == true))
    Now.ReleasedAfterLoan.insert(Pointee->Made);
  if (Pointee->InLoop && llvm::none_of(R->Loops, [&](const ActiveLoop &Loop) {
        return Loop.Started == Pointee->InLoop;
      }))
    Now.ReleasedAfterLoop.try_emplace(Pointee->Made, At);
}

/// Whether \p Way is a `throw`, or such as `return -1`.
static bool reportsFailure(const Node &Way) {
  const Node *Code = Way.Is == Op::Return ? Way[0] : nullptr;
  return Way.Is == Op::Throw ||
         (Code && Code->Of->isInteger() && Code->Of->Is != ir::Type::Bool &&
          Code->constant().value_or(0) != 0);
}

/// Whether \p Where, which ends a scope of the function at \p At, is a throw in
/// the wrapper that has made the resource. Its caller never got that:
///
///   cudaMalloc(out, bytes);
///   if (cudaDeviceSynchronize() != cudaSuccess) throw Failure();
static bool isThrownByMaker(const Node &Where, const Site *Made,
                            const Site *At) {
  bool IsInside = false;
  if (Where.Is == Op::Throw && Made->depth() > Made->depthSharedWith(At))
    ir::walk(Made->Function->body()->Code,
             [&](const Node &Each) { return !(IsInside |= &Each == &Where); });
  return IsInside;
}

void LeakChecker::onLoss(Path &P, const Resource &Lost, const Node *Where,
                         Loss How) {
  const Site *At = R->here(Where);
  const Object &Leaked = *Lost.Id->object();
  if (isThrownByMaker(*Where, Leaked.Made, At))
    return R->note(Shortfall::Veto,
                   "what makes this throws before it has handed it over",
                   Leaked.Made->Node);
  Candidate &New = Now.Candidates.emplace_back(Candidate{
      {R->subjectOf(Lost.Id), Leaked.Made->seenWith(At), At, How}, &Leaked});
  Leak &Found = New.Found;
  if (P.ThrownAt && P.ThrownAt->Node == Where)
    Found.Thrown = P.ThrownAt;
  if (!P.Failing && !reportsFailure(*Where))
    Now.LostOnSuccess.insert(Leaked.Made);
  if (const Value Given = Now.Verdicts.lookup(&Leaked).Given)
    New.LostIf = P.Known.truth(Given);
  // A callee that was not followed in full may have allocated for a reason that
  // its caller has ruled out.
  const bool IsSpeculative =
      Found.Anchor != Leaked.Made && Leaked.AfterSkippedCall;
  New.NeedsRelease = Lost.Owner == Ownership::Lent || IsSpeculative;
  if (!Leaked.Holder)
    return;

  // Only another path got as far as the member:
  //   Job *job = make();    if (failed) return;    queue->tail = job;
  if (How == Loss::Scope && Leaked.Local &&
      Leaked.Local->object()->Within == At->Function &&
      Leaked.Holder->Root->object() != Leaked.Local->object())
    Found.What.Name = nameOfPlace(Leaked.Local);
  if (const Object *Whole = Leaked.Holder->object();
      Whole && Leaked.Holder == Leaked.Holder->Root &&
      Whole->Within == At->Function)
    Found.Variable = Whole->Variable;
  if (const auto *Member = dyn_cast_or_null<ir::Field>(holderOf(Leaked.Holder));
      Member && Leaked.Stored &&
      (How == Loss::Container || How == Loss::Destructor)) {
    Found.Member = Member;
    Found.Anchor = Leaked.Made->seenWith(Leaked.Stored);
  }
  if (How != Loss::Overwritten)
    return;
  if (const Object *Next = R->Mem.read(P, Leaked.Holder)->object();
      Next && Next->Made == Leaked.Made)
    for (const ActiveLoop &Loop : R->Loops)
      if (Loop.Started < Leaked.Born && Leaked.Born < Loop.RoundStarted) {
        Found.Loop = Loop.At->Node;
        Found.Anchor = Leaked.Made->seenWith(Loop.At);
      }
}

/// Whether all the code that could release \p Member, which is in an object of
/// the class \p Of, can be seen.
static bool isOnlyReleasedInSight(const ir::Field &Member, const ir::Type &Of) {
  const ir::Layout &Class = Of.layout();
  const bool HasDestructor =
      Class.Destructor && Class.Destructor->IsUserProvided;
  if (!HasDestructor && (!Member.IsPrivate || Class.HasFriends))
    return false;
  return llvm::all_of(Of.methods(), [](const ir::Function *Method) {
    return !Method->IsUserProvided || Method->IsConst || Method->IsPure ||
           Method->Does == ir::Function::Role::Constructor ||
           (Method->body() && Method->body()->IsWhole);
  });
}

// The object need not have been told to release its members, so only a member
// that no code releases is a leak.
void LeakChecker::onObjectEnd(Path &P, Value This, const Node *Where) {
  std::vector<Candidate> &All = Now.Candidates;
  const size_t First = All.size();
  R->Mem.erase(P, This);
  sweep(*R, P, Where, Loss::Destructor);
  const ir::Type &Whole = *R->Entry.Defined->Class;
  auto MayBeReleased = [&](Candidate &Each) {
    const ir::Field *Member = Each.Found.Member;
    Each.UnlessReleased = Member;
    // A plain struct within the object is for the object's destructor to clean
    // up.
    return !Member ||
           !(isOnlyReleasedInSight(*Member, *Member->Parent) ||
             (!Member->Parent->layout().IsPolymorphic && !Member->IsPrivate &&
              isOnlyReleasedInSight(*Member, Whole)));
  };
  All.erase(std::remove_if(All.begin() + First, All.end(), MayBeReleased),
            All.end());
}

static bool isWholeThroughout(const Site *At) {
  return !At || (isInWholeFunction(At) && isWholeThroughout(At->Caller));
}

/// `exit` runs no destructors, but what one would have released is in order.
static bool endsWithProgram(const Object &Whole, bool IsUnwound) {
  return !Whole.isOnHeap() && Whole.Type &&
         !Whole.Type->layout().NeedsDestruction &&
         (Whole.Lives != Storage::Temporary || !IsUnwound) &&
         !(Whole.Variable && Whole.Variable->IsStaticLocal);
}

void LeakChecker::noteFilledMembers(const Path &P) {
  llvm::SmallMapVector<Value, SmallVector<Value, 1>, 8> PlacesOf;
  for (const Cell &Each : P.Memory.all())
    if (const Resource *State = P.find(Each.Held->Root);
        State && State->isOwned() && State->Owner == Ownership::Ours &&
        !State->Id->object()->FoundIn && P.mayExist(State->Id))
      PlacesOf[State->Id].push_back(Each.Place);
  for (const auto &[Id, Places] : PlacesOf) {
    const Value Place = Places.front();
    const ir::Entity *Holder = holderAt(Place);
    const Object &Held = *Id->object();
    if (Places.size() > 1 || !Holder || !Held.Stored ||
        (Place->field() && Place->field()->IsInUnion) ||
        Filled.contains(Holder) || !isWholeThroughout(Held.Made))
      continue;
    FilledMember New{{R->subjectOf(Id), Held.Made->seenWith(Held.Stored),
                      nullptr, Loss::Dropped, dyn_cast<ir::Variable>(Holder),
                      Place->field()}};
    auto OwnerOf = [](Value Each) {
      return Each->field() ? (*Each)[0] : nullptr;
    };
    for (const auto &Others : llvm::make_second_range(PlacesOf))
      if (const Value Other = Others.front();
          Other != Place && holderAt(Other) && OwnerOf(Other) == OwnerOf(Place))
        New.Siblings.push_back(holderAt(Other));
    if (!New.Siblings.empty())
      Filled[Holder] = std::move(New);
  }
}

void LeakChecker::onExit(Path &P, const Exit &How) {
  if (!How.EndsProgram && !P.Failing && !R->Entry.Defined->body()->IsLinked)
    noteFilledMembers(P);
  if (!How.EndsProgram || P.Doomed)
    return;
  llvm::SmallSetVector<Value, 16> Variables;
  for (const Cell &Each : P.Memory.all())
    if (const Object *Whole = Each.Place->object();
        Whole && endsWithProgram(*Whole, How.IsUnwound))
      Variables.insert(Each.Place->Root);
  for (const Value Root : Variables)
    R->Mem.erase(P, Root);

  const size_t First = Now.Candidates.size();
  sweep(*R, P, How.Node, Loss::ProgramEnd);
  for (Candidate &Each : llvm::drop_begin(Now.Candidates, First)) {
    const Value Holder = Each.Leaked->Holder;
    const bool IsLocal =
        Holder && Holder->object() && Holder->object()->Lives == Storage::Local;
    if (Holder && !IsLocal)
      Each.UnlessReleased = holderOf(Holder);
    Each.NeedsNoRelease = !IsLocal || Each.Leaked->Depth != R->depth();
    // Only main knows that nobody was going to release it.
    Each.NeedsRelease |= Each.NeedsNoRelease && !R->Entry.Defined->IsMain;
    if (!IsLocal && Each.Leaked->Stored)
      Each.Found.Anchor = Each.Leaked->Made->seenWith(Each.Leaked->Stored);
  }
}

bool LeakChecker::isVetoed(const Candidate &Each) {
  const Site *Made = Each.Found.What.Made;
  auto Veto = [&](llvm::StringLiteral Reason) {
    R->note(Shortfall::Veto, Reason, Made->Node);
    return true;
  };
  if (const auto [Given, IsUsedIf] = Now.Verdicts.lookup(Each.Leaked);
      Given &&
      !(Each.LostIf && IsUsedIf[*Each.LostIf] && !IsUsedIf[!*Each.LostIf]))
    return Veto("this is not released, but it may have failed to be acquired");
  if (const Node &Lost = *Each.Found.Lost->Node;
      (Lost.Is == Op::Return && Lost.has(ir::FailsTest)) ||
      (Lost.Is == Op::Throw && R->Entry.Defined->description().IsTest))
    return Veto("this is not released, but only in a test that has failed");
  if (Each.NeedsRelease && !Now.ReleasedAfterLoan.contains(Made))
    return Veto("this is not released, but code out of sight may have kept it");
  if (Each.NeedsNoRelease && Now.Released.contains(Made))
    return Veto("this is not released at an exit, but is on another path");
  if (!isWholeThroughout(Made) || !isWholeThroughout(Each.Found.Lost))
    return Veto("this is not released, but missing code may release it");
  return false;
}

void LeakChecker::endEntry(bool) {
  for (Candidate &Each : Now.Candidates) {
    if (isVetoed(Each))
      continue;
    Leak &Found = Each.Found;
    const Site *Made = Found.What.Made;
    // A callee that never releases it was only given it to use.
    if (Found.How == Loss::Scope && Found.Lost->Node->Is != Op::Throw &&
        !Now.Released.contains(Made) &&
        Found.Lost->seenWith(Made) != Found.Lost) {
      Found.Lost = Found.Lost->seenWith(Made);
      Found.How = Loss::Dropped;
    }
    // A callee that drops what it was given is one fault, whoever calls it:
    //   void add(Plugin *p) { if (isTaken(p)) throw Clash(); all.push_back(p);
    //   }
    if (Found.Lost->Node->Is == Op::Throw &&
        Found.Lost->seenWith(Made) != Found.Lost &&
        DroppingThrows.try_emplace(Found.Lost->Node->Loc, Found.Anchor->Node)
                .first->second != Found.Anchor->Node)
      continue;
    Found.IsOnlyOnFailure = !Now.LostOnSuccess.contains(Made);
    if (Found.Loop)
      Found.LastReleased = Now.ReleasedAfterLoop.lookup(Made);
    if (Each.UnlessReleased)
      Doubtful.emplace_back(Found, Each.UnlessReleased);
    else
      R->report(R->Facts.Leaks, Found, Found.Anchor, Made);
  }
}

bool LeakChecker::mayBeReleased(Session &Unit, const ir::Entity &Holder) const {
  const auto *Member = dyn_cast<ir::Field>(&Holder);
  if (Member && Releases.contains(Member) &&
      Unit.Members->isReleasedOnlyToRefill(*Member))
    return false;
  return ReleasedHolders.contains(&Holder) ||
         (Member && ReleasedClasses.contains(Member->Parent->Canonical)) ||
         !isa<ir::Field, ir::Variable>(Holder) ||
         (!HasSeenAll && Unit.Members->mayLeaveHere(Holder)) ||
         Unit.Members->mayLeaveElsewhere(Holder);
}

// What was acquired together, in one object or in globals, is meant to be
// cleaned up by the function that releases some of it:
//
//   void open(Mesh &m) { cudaMalloc(&m.points, n); cudaMalloc(&m.faces, n); }
//   void close(Mesh &m) { cudaFree(m.points); }
void LeakChecker::findForgottenMembers(Session &Unit) const {
  for (auto [Member, Each] : Filled) {
    if (mayBeReleased(Unit, *Member) || Unit.Members->isGivenOut(*Member))
      continue;
    Leak &Found = Each.Found;
    for (const ir::Entity *Sibling : Each.Siblings) {
      const Site *Released = Releases.lookup(Sibling);
      Released = Released ? Released : Unit.Members->releaseElsewhere(*Sibling);
      // The function that fills it may release a former one to make room.
      if (!Found.Lost && Released &&
          Released->Function != Found.What.Made->seenFrom(0)->Function)
        Found.Lost = Released;
    }
    if (Found.Lost && isInWholeFunction(Found.Lost) &&
        Unit.isNew(&Unit.Facts.Leaks, Found.Anchor->Node,
                   Found.What.Made->Node))
      Unit.Facts.Leaks.push_back(Found);
  }
}

void LeakChecker::finish(Session &Unit, bool IsComplete) {
  HasSeenAll = IsComplete;
  for (const auto &[Found, Holder] : Doubtful)
    if (!mayBeReleased(Unit, *Holder) &&
        Unit.isNew(&Unit.Facts.Leaks, Found.Anchor->Node,
                   Found.What.Made->Node))
      Unit.Facts.Leaks.push_back(Found);
  findForgottenMembers(Unit);
}

void addLeakChecker(Dispatcher &Events) { Events.add<LeakChecker>(); }

} // namespace cudatidy::host
