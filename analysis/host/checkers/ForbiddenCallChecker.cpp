// Finds calls at a time when CUDA does not take them: in a callback, while the
// program exits, and after a reset. Also a group of NCCL's that stays open.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/checkers/Operators.h"
#include "analysis/host/checkers/Pending.h"
#include "analysis/host/engine/Runtime.h"
#include "analysis/models/Constants.h"
#include "llvm/ADT/SetVector.h"

namespace cudatidy::host {
namespace {

using Fault = ForbiddenCall::Fault;
using models::Effect;
using models::Library;
using models::Role;

/// A reset with what it has ended, or an open group with its status.
struct Mark : Pending {
  SmallVector<Value, 4> Ended;
  Value GroupStatus = nullptr;
};

class ForbiddenCallChecker : public CheckerWith<std::vector<Mark>> {
public:
  void beginEntry() override;
  void endEntry(bool IsFinished) override;
  void beforeCall(Path &P, const ApiCall &Call) override;
  void afterCall(Path &P, const ApiCall &Call, Value &Result) override;
  void onLaunch(Path &P, const LaunchCall &Call) override {
    use(P, Call.Stream, Call.At->Node);
    for (const LaunchPart *Each : Call.Scalars)
      if (Each->Use.Certain)
        use(P, Each->Held, Call.At->Node);
  }
  void onAccess(Path &P, Value Address, bool, const Node *At) override {
    use(P, Address, At);
  }
  void beforeUnseenCall(Path &P, const Call &Made, ArrayRef<Value>) override {
    if (Made.Callee && Made.Callee->IsNoReturn)
      stop(P);
  }
  void onUnseenCode(Path &P, const ir::Function *Callee) override {
    if (!stateOf(P).empty() && mayActForUser(Callee))
      llvm::erase_if(change(P), std::mem_fn(&Mark::GroupStatus));
  }
  void onExit(Path &P, const Exit &How) override;
  void join(Path &A, const Path &B, Join &Both) override {
    if (!stateOf(A).empty() || !stateOf(B).empty())
      change(A) = joinPending<Mark>(R->T, Both, A, stateOf(A), B, stateOf(B),
                                    [](Mark &, const Mark &) {});
  }

private:
  static bool holds(const Path &P, const Mark &Each) {
    return !Each.When || P.Known.truth(Each.When) == true;
  }
  void report(const ForbiddenCall &Found) {
    if (!R->Quiet && R->Unit.isNew(&R->Facts.ForbiddenCalls, Found.Call))
      R->Facts.ForbiddenCalls.push_back(Found);
  }
  void searchCallback(const ir::Function &Callback, const Site *Queued);
  void use(Path &P, Value V, const Node *At);
  void stop(const Path &P);

  /// The static object that the entry destroys, or null.
  const ir::Variable *Static = nullptr;
  /// The statuses of the runtime's calls in its destructor.
  llvm::SetVector<Value> Statuses;
  llvm::DenseSet<const Site *> ClosedGroups;
  llvm::SetVector<const Site *> OpenGroups;
};

} // namespace

// An object whose constructor has started the runtime ends before it does.
void ForbiddenCallChecker::beginEntry() {
  Statuses.clear();
  ClosedGroups.clear();
  OpenGroups.clear();
  const ir::Function &Entry = *R->Entry.Defined;
  Static = Entry.Does == ir::Function::Role::Destructor
               ? R->Unit.Traits.staticObjectOf(*Entry.Class)
               : nullptr;
  if (Static && llvm::any_of(Entry.Class->methods(), [&](auto *Each) {
        return Each->Does == ir::Function::Role::Constructor &&
               Each->IsUserProvided &&
               (!Each->body() || R->Unit.Traits.isRelevant(*Each));
      }))
    Static = nullptr;
}

/// The program stops on \p P. Is that because the runtime has gone?
void ForbiddenCallChecker::stop(const Path &P) {
  for (const Value Status : Statuses)
    if (const Range Codes = P.Known.rangeOf(Status);
        !Codes.contains(0) && Codes.contains(models::UnloadingStatus)) {
      const Site *At = R->Statuses.lookup(Status).At;
      report({Fault::AtExit, At->Node, Static->Loc, Static->Name.str(),
              At->calls()});
      return Statuses.clear();
    }
}

// Checking macros reset the device or read the last error on their way out.
void ForbiddenCallChecker::searchCallback(const ir::Function &Callback,
                                          const Site *Queued) {
  llvm::SetVector<const ir::Function *> Reached;
  Reached.insert(&Callback);
  for (size_t I = 0; I < Reached.size(); ++I)
    if (const ir::Body *Body = Reached[I]->body())
      ir::walk(Body->Code, [&](const Node &Each) {
        const ir::Function *Callee =
            Each.Is == Op::Call ? Each.function() : nullptr;
        const models::Function *Api =
            Callee ? Callee->description().Api : nullptr;
        if (Each.Is == Op::Launch ||
            (Api && !Callee->IsUserCode &&
             (Api->Status == Library::Runtime ||
              Api->Status == Library::Driver) &&
             !llvm::is_contained(
                 {Effect::Reset, Effect::TakeLastError, Effect::PeekLastError},
                 Api->Does)))
          report({Fault::InCallback, &Each, Queued->place(),
                  Callback.isLambda() ? "" : Callback.Name.str()});
        else if (Callee)
          Reached.insert(Callee);
        return true;
      });
}

void ForbiddenCallChecker::use(Path &P, Value V, const Node *At) {
  for (const Mark &Each : stateOf(P))
    if (llvm::is_contained(Each.Ended, V->Root) && holds(P, Each) &&
        P.mayExist(V->Root) && !P.Failing) {
      // One reset is one fault, however much is used after it.
      if (R->Unit.isNew(this, Each.At->Node))
        report({Fault::AfterReset, At, Each.At->place(), nameOfValue(V),
                R->here(At)->calls()});
    }
}

void ForbiddenCallChecker::beforeCall(Path &P, const ApiCall &Call) {
  if (const Value Callback = Call[Role::Callback];
      Callback && Callback->function() &&
      R->Unit.isNew(this, Callback->function()))
    searchCallback(*Callback->function(), Call.At);
  if (Call.isQueued())
    for (const Value Argument : Call.Arguments)
      use(P, Argument, Call.At->Node);
  if (Call.Api.Does == Effect::Reset && Call.Api.Status == Library::Runtime) {
    Mark Reset{{Call.Time, nullptr, Call.At}};
    for (const Resource &State : P.Resources)
      if (!State.ReleasedAt && deviceOf(*R, State.Id) == currentDevice(*R, P) &&
          !State.Id->object()->WorksOnHost)
        Reset.Ended.push_back(State.Id);
    if (!Reset.Ended.empty())
      change(P).push_back(std::move(Reset));
  } else if (Call.Api.Does == Effect::EndGroup) {
    std::vector<Mark> &Marks = change(P);
    const auto Last =
        llvm::find_if(llvm::reverse(Marks), std::mem_fn(&Mark::GroupStatus));
    if (Last == Marks.rend())
      return;
    ClosedGroups.insert(Last->At);
    Marks.erase(std::next(Last).base());
  }
}

void ForbiddenCallChecker::afterCall(Path &P, const ApiCall &Call,
                                     Value &Result) {
  if (Call.Api.Does == Effect::BeginGroup)
    change(P).push_back({{Call.Time, nullptr, Call.At}, {}, Result});
  if (Static && Call.Api.Status == Library::Runtime)
    Statuses.insert(Result);
}

void ForbiddenCallChecker::onExit(Path &P, const Exit &How) {
  if (How.EndsProgram)
    return stop(P);
  for (const Mark &Each : stateOf(P))
    if (Each.GroupStatus && holds(P, Each) &&
        P.Known.truth(Each.GroupStatus) != true)
      OpenGroups.insert(Each.At);
}

// A function that never closes its group leaves that to another.
void ForbiddenCallChecker::endEntry(bool IsFinished) {
  for (const Site *Opened : OpenGroups)
    if (IsFinished && !R->LacksCode && ClosedGroups.contains(Opened))
      report({Fault::OpenGroup,
              Opened->seenFrom(0)->Node,
              {},
              R->Entry.Defined->Name.str()});
}

void addForbiddenCallChecker(Dispatcher &Events) {
  Events.add<ForbiddenCallChecker>();
}

} // namespace cudatidy::host
