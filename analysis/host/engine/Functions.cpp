#include "analysis/host/engine/Functions.h"
#include "analysis/Budgets.h"
#include "analysis/host/engine/Calls.h"
#include "analysis/host/engine/Containers.h"
#include "analysis/host/engine/EntryState.h"
#include "analysis/host/engine/Objects.h"
#include "analysis/host/engine/Statements.h"
#include "analysis/host/engine/UnseenCalls.h"
#include "analysis/host/state/Join.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

using Role = ir::Function::Role;

constexpr size_t RanOut = -1;

/// A caller that passes on what a call has just given, and so has not tested
/// it, takes it for a real pointer:
///
///   char *fill(char *into) { return into ? into : new char[size]; }
///   fill(staging_area());
static void trustUntestedPointer(Path &P, const ir::Variable &Parameter,
                                 Value Given) {
  if (Parameter.Of->isPointer() && Given->Is == Kind::Symbol && !Given->Name &&
      !P.Known.truth(Given))
    P.Known.assume(Given, true);
}

static void bindParameters(Run &R, const Call &Made, Paths &All) {
  const ArrayRef<const ir::Variable *> Parameters = Made.Callee->Parameters;
  SmallVector<Value, 8> Places;
  if (Made.HasObject)
    Places.push_back(R.frame().This = R.create(Storage::Local));
  for (const ir::Variable *Parameter : Parameters)
    Places.push_back(R.objectFor(*Parameter));
  for (const Value Place : Places)
    R.Scopes.begin(Place);
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = P.pop(Made.Count + Made.HasObject);
    for (auto [Parameter, Argument] :
         llvm::zip(Parameters, llvm::drop_begin(Given, Made.HasObject)))
      trustUntestedPointer(P, *Parameter, Argument);
    for (const auto [Index, Place] : llvm::enumerate(Places))
      R.Mem.write(P, Place, Index < Given.size() ? Given[Index] : R.T.symbol(),
                  Made.Node);
    // What `va_arg` fetches is not followed.
    for (size_t Index = Places.size(); Index < Given.size(); ++Index) {
      R.inspect(P, Given[Index]);
      if (!isFormatted(*Made.Callee, Made.Written, Index - Made.HasObject))
        R.Mem.escape(P, Given[Index], Ownership::Lent);
    }
  }
}

/// The frame of the entry stays, for what is judged at its end.
static void follow(Run &R, const Call &Made, Paths &All) {
  const ir::Function &Callee = *Made.Callee;
  const ir::Body &Body = *Callee.body();
  const Site *At = R.Frames.empty() ? nullptr : R.here(Made.Node);
  const unsigned Entered = R.now();
  R.Frames.push_back({&Callee, At, Made.Result, Entered});
  R.frame().Variables.resize(Body.Variables);
  R.Scopes.inScope(Body.Code, All, [&] {
    bindParameters(R, Made, All);
    R.Scopes.aboveOperands(All, true, [&] {
      execute(R, Body.Code, All);
      for (Path &P : All) {
        P.Doomed = Callee.IsMain && P.Failing;
        P.push(Made.Result ? Made.Result : R.unknown());
      }
      R.Scopes.jump(Jump::Return, Body.Code, All);
    });
  });
  All = R.Scopes.land(Entered, Jump::Return);
  // An exception that may not leave the function ends the program.
  R.Scopes.land(Entered, [&](const Jump &Each) {
    return Each.How != Jump::Throw || Callee.IsNoThrow;
  });
  if (At) {
    R.Frames.pop_back();
    joinAlike(R, All);
  }
}

/// A function that only computes, but from things that are unknown, has ways
/// through it that no run takes, such as a failed search for what the caller
/// has just found. Its result is one unknown, the same in two calls.
static void blurResult(Run &R, const Call &Made, Value Pure, unsigned Age,
                       Paths &All) {
  const bool IsTest = Made.Callee->Of->Is == ir::Type::Bool;
  for (Path &P : All) {
    Value &Result = P.operand(0);
    bool IsUnsure = false;
    forEachTerm(Result, [&](Value Part) {
      const bool IsGate = Part->Number == 0 && Part->Upper == 1 && !IsTest;
      IsUnsure |= Part->Id >= Age && ((Part->Is == Kind::Symbol && !IsGate) ||
                                      Part->is(Operator::Opaque));
      return !IsUnsure;
    });
    if (IsUnsure && !Result->HasStatus && !Result->object())
      Result = Pure ? Pure : R.unknown();
  }
}

/// Why \p Callee is not followed from here, if it is not.
static std::optional<llvm::StringLiteral>
reasonToSkip(Run &R, const ir::Function &Callee, size_t Cost) {
  using namespace budget::host;
  using Text = llvm::StringLiteral;
  const bool IsRoot = R.Entry.IsRoot;
  if (Cost == RanOut ||
      (Cost > CheapCall && R.Steps >= (IsRoot ? EntrySteps : InnerEntrySteps)))
    return Text("a call is not followed, for lack of steps");
  if (!Callee.RunsOnHost || !Callee.body()->IsWhole)
    return Text("a call is not followed, since code may be missing from it");
  if (R.depth() >= (IsRoot ? DepthFromRoot : DepthOtherwise) +
                       (R.InDestructor ? DepthOtherwise : 0))
    return Text("a call is not followed, since it is nested too deeply");
  if (llvm::any_of(R.Frames, [&](const Frame &Running) {
        return Running.Function == &Callee;
      }))
    return Text("a recursive call is not followed");
  return std::nullopt;
}

bool tryToFollow(Run &R, const Call &Made, Paths &All) {
  using namespace budget::host;
  const ir::Function &Callee = *Made.Callee;
  const bool IsRelevant = R.Unit.Traits.isRelevant(Callee);
  const bool IsLinked = Callee.body()->IsLinked;
  const Shortfall Missed =
      IsRelevant ? Shortfall::Gap : Shortfall::Approximation;
  const size_t Cost = R.Unit.Costs.lookup_or(&Callee, CheapCall + 1);
  if (const auto Reason = reasonToSkip(R, Callee, Cost)) {
    R.note(Missed, *Reason, Made.Node);
    return false;
  }

  const size_t Before = R.Steps, Count = All.size();
  const unsigned Since = R.now(), Age = R.T.age();
  Paths Saved = Cost > CheapCall ? All : Paths();
  const SmallVector<Value, 8> Operands(
      ArrayRef(All.front().Stack).take_back(Made.Count + Made.HasObject));
  {
    const size_t Share = !IsRelevant ? PlainCallSteps * Count
                         : IsLinked  ? LinkedCallSteps * Count
                                     : (R.StepLimit - Before) / 2;
    const llvm::SaveAndRestore Limit(
        R.StepLimit,
        Saved.empty() ? R.StepLimit : std::min(R.StepLimit, Before + Share));
    follow(R, Made, All);
  }
  if (R.Exhausted && !Saved.empty() && R.Steps < R.StepLimit) {
    R.Exhausted = false;
    R.Scopes.land(Since, [](const Jump &) { return true; });
    All = std::move(Saved);
    // It may only have met an entry that was short of steps.
    if (!IsRelevant ||
        R.Steps - Before > (IsLinked ? LinkedCallSteps : EntrySteps) / 2)
      R.Unit.Costs[&Callee] = RanOut;
    R.note(Missed, *reasonToSkip(R, Callee, RanOut), Made.Node);
    return false;
  }
  size_t &Most = R.Unit.Costs[&Callee];
  Most = std::max(Most, (R.Steps - Before) / Count);
  if (!IsRelevant && All.size() <= Count && Callee.Of->isInteger())
    blurResult(R, Made, Count == 1 ? pureResult(R, Made, Operands) : nullptr,
               Age, All);
  return true;
}

/// An object whose method has left it holding something is destroyed next, to
/// see whether its destructor releases that.
static void endObject(Run &R, Value This, Paths &All) {
  const ir::Function &Method = *R.Entry.Defined;
  if (Method.Does == Role::Destructor || Method.isLambda() ||
      llvm::none_of(All, [](const Path &P) {
        return llvm::any_of(P.Resources, std::mem_fn(&Resource::isOwned));
      }))
    return;
  const Node *End = Method.body()->Code;
  R.Quiet = Method.Does != Role::Constructor;
  pushAll(All, This);
  destroy(R, *Method.Class, End, All);
  R.Quiet = false;
  if (const ir::Function *Destructor = Method.Class->layout().Destructor;
      Destructor && Destructor->IsUserProvided && Destructor->body())
    End = Destructor->body()->Code;
  for (Path &P : All)
    R.Events.onObjectEnd(P, This, End);
}

/// An object that the entry has made and stored away is destroyed some time
/// too. Its destructor is run to see whether it fits what the constructor has
/// done.
static void endStoredObjects(Run &R, const Paths &All) {
  const llvm::SaveAndRestore Hushed(R.Quiet, true);
  llvm::SmallPtrSet<const Site *, 8> Seen;
  for (const Path &P : All)
    for (const Cell &Each : P.Memory.all()) {
      const Object *Made = Each.Place->object();
      const ir::Field *Member = Each.Place->field();
      if (!Member || !Made || Made->Family != models::Family::New ||
          !Each.Held->object() ||
          Each.Held->object()->Lives != Storage::Acquired)
        continue;
      const ir::Function *Destructor = Member->Parent->layout().Destructor;
      const Resource *State = P.find(Each.Place->Root);
      if (P.Failing || !State || State->ReleasedAt || Made->FoundIn ||
          !Destructor || !Destructor->IsUserProvided ||
          !Seen.insert(Made->Made).second)
        continue;
      Paths Copy{P};
      pushAll(Copy, (*Each.Place)[0]);
      const llvm::SaveAndRestore Tidying(R.InDestructor, 1U);
      invoke(R, {Made->Made->Node, Destructor, 0, true}, Copy);
    }
}

bool runEntry(Run &R) {
  const ir::Function &Entry = *R.Entry.Defined;
  const ir::Body &Body = *Entry.body();
  if (Body.IsCutOff)
    return false;
  if (R.LacksCode)
    R.note(Shortfall::Gap, "a compile error or a test of the architecture may "
                           "hide some of its code");
  R.StepLimit =
      2 * budget::host::EntrySteps + Body.Nodes * budget::host::StepsPerNode;
  R.InDestructor = Entry.Does == Role::Destructor;
  R.Events.beginEntry();

  Call Made{Body.Code, &Entry, unsigned(Entry.Parameters.size()),
            Entry.hasObject()};
  Paths All(1);
  Value This = nullptr;
  if (Entry.Does == Role::Constructor && !Entry.IsTemplate) {
    This = R.create(Storage::Global);
    R.Mem.resetObject(All[0], This, R.Mem.undefined());
  } else if (Made.HasObject) {
    This = R.T.symbol(1);
  }
  if (This)
    pushAll(All, This);
  for (const ir::Variable *Parameter : Entry.Parameters) {
    const Value Given = R.T.symbol(
        Parameter->Of->withoutReference()->isAggregate() ? 1 : Lowest);
    Given->Name = Parameter;
    pushAll(All, Given);
  }
  if (Entry.Of->isAggregate())
    Made.Result = R.T.symbol(1);

  assumeMemberFacts(R, All.front());
  follow(R, Made, All);
  for (Path &P : All)
    R.Events.onExit(P, Exit{Body.Code, Entry.IsMain, true});
  if (R.Unit.Members && R.Entry.IsRoot)
    endStoredObjects(R, All);
  destroyCopies(R, Body.Code, All);
  if (This)
    endObject(R, This, All);
  R.Events.endEntry(!R.Exhausted);
  return !R.Exhausted;
}

} // namespace cudatidy::host
