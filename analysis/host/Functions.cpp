// The part of the interpreter that enters and leaves the user's functions.

#include "analysis/host/Interpreter.h"
#include "analysis/host/Merge.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

/// The steps after which an entry follows only cheap calls. It has as many
/// again to come to its end, and more for each of its own nodes.
constexpr size_t EntrySteps = 150000, StepsPerNode = 60;
/// The same for an entry that is seen again from its callers.
constexpr size_t InnerEntrySteps = 20000;
/// The steps for a call that has nothing to do with resources.
constexpr size_t PlainCallSteps = 1500;
/// A call that has taken no more than this needs no way back.
constexpr size_t CheapCall = 300;
/// A function that is not a root is seen again from one, and to any depth.
constexpr unsigned MaxDepthFromRoot = 16, MaxDepthOtherwise = 5;
constexpr size_t RanOut = -1;

void Interpreter::bindParameters(const Call &Made, Paths &All) {
  const FunctionDecl *Function = R.frame().Function;
  SmallVector<Value, 8> Places;
  if (Made.HasObject) {
    Places.push_back(R.frame().This = R.create(Storage::Local));
    Locals.push_back({R.frame().This, {}});
  }
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    const Value Place = objectFor(Parameter, Storage::Local, {});
    Place->object()->Variable = Parameter;
    Places.push_back(Place);
    Locals.push_back({Place, {}});
  }
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = P.pop(Made.Count + Made.HasObject);
    for (auto [Index, Place] : llvm::enumerate(Places))
      Mem.write(P, Place, Index < Given.size() ? Given[Index] : T.symbol(),
                Made.Node);
    // What `va_arg` fetches is not followed.
    for (const Value Extra :
         llvm::drop_begin(Given, std::min(Places.size(), Given.size()))) {
      Cuda.Results.read(P, Extra);
      Mem.escape(P, Extra, Ownership::Lent);
    }
  }
}

void Interpreter::follow(const Call &Made, const FunctionDecl *Definition,
                         Paths &All) {
  const Site *At = R.Frames.empty() ? nullptr : R.here(Made.Node);
  const unsigned Entered = R.now();
  R.Frames.emplace_back(Definition, At, Made.Result, Entered);
  const Stmt *Body = Definition->getBody();
  inScope(Body, All, [&] {
    bindParameters(Made, All);
    aboveOperands(All, true, [&] {
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
        initializeMembers(Constructor, All);
      execute(Body, All);
      for (Path &P : All) {
        P.Doomed = Definition->isMain() && P.Failing;
        P.push(Made.Result ? Made.Result : R.unknown());
      }
      jump(Jump::Return, Body, All);
    });
  });
  All = land(Entered, Jump::Return);
  // An exception that may not leave the function ends the program.
  const auto *Type = Definition->getType()->getAs<FunctionProtoType>();
  const bool MayThrow =
      !isa<CXXDestructorDecl>(Definition) &&
      !(Type && !isUnresolvedExceptionSpec(Type->getExceptionSpecType()) &&
        Type->isNothrow());
  land(Entered,
       [&](const Jump &Each) { return Each.How != Jump::Throw || !MayThrow; });
  if (At) {
    R.Frames.pop_back();
    merge(All, R, Mem);
  }
}

bool Interpreter::tryToFollow(const Call &Made, const FunctionDecl *Definition,
                              Paths &All) {
  const auto Known = R.Unit.Costs.find(Definition);
  const size_t Cost =
      Known == R.Unit.Costs.end() ? CheapCall + 1 : Known->second;
  if (Cost == RanOut ||
      (Cost > CheapCall &&
       R.Steps >= (R.IsRoot ? EntrySteps : InnerEntrySteps)) ||
      !runsOnHost(Definition) || !R.Unit.Code.isWhole(Definition) ||
      R.depth() >= (R.IsRoot ? MaxDepthFromRoot : MaxDepthOtherwise) +
                       (R.InDestructor ? MaxDepthOtherwise : 0) ||
      llvm::any_of(R.Frames, [&](const Frame &Running) {
        return Running.Function == Definition;
      }))
    return false;
  const bool IsRelevant = R.Unit.Functions.isRelevant(Definition);
  const size_t Before = R.Steps, Count = All.size();
  const unsigned Since = R.now(), Age = T.age();
  Paths Saved = Cost > CheapCall ? All : Paths();
  const SmallVector<Value, 8> Operands(
      ArrayRef(All.front().Stack).take_back(Made.Count + Made.HasObject));
  {
    const size_t Share =
        IsRelevant ? (StepLimit - Before) / 2 : PlainCallSteps * Count;
    const llvm::SaveAndRestore Limit(
        StepLimit,
        Saved.empty() ? StepLimit : std::min(StepLimit, Before + Share));
    follow(Made, Definition, All);
  }
  if (Exhausted && !Saved.empty() && R.Steps < StepLimit) {
    Exhausted = false;
    land(Since, [](const Jump &) { return true; });
    All = std::move(Saved);
    // It may only have met an entry that was short of steps.
    if (!IsRelevant || R.Steps - Before > EntrySteps / 2)
      R.Unit.Costs[Definition] = RanOut;
    return false;
  }
  size_t &Most = R.Unit.Costs[Definition];
  Most = std::max(Most, (R.Steps - Before) / Count);

  if (!IsRelevant && All.size() <= Count &&
      Definition->getReturnType()->isIntegerType())
    blurResult(Made, Count == 1 ? pureResult(Made, Operands) : nullptr, Age,
               All);
  return true;
}

/// A function that only computes, but from things that are unknown, has ways
/// through it that no run takes, such as a failed search for what the caller
/// has just found. Its result is one unknown, the same in two calls.
void Interpreter::blurResult(const Call &Made, Value Pure, unsigned Age,
                             Paths &All) {
  const bool IsTest = Made.Callee->getReturnType()->isBooleanType();
  for (Path &P : All) {
    Value &Result = P.Stack.back();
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

/// An object whose method has left it holding something is destroyed next, to
/// see whether its destructor releases that.
void Interpreter::endEntry(const FunctionDecl *Entry, Value This, Paths &All) {
  const Stmt *End = Entry->getBody();
  for (Path &P : All)
    Cuda.end(P, End, Entry->isMain(), true);
  const auto *Method = dyn_cast<CXXMethodDecl>(Entry);
  if (!This || isa<CXXDestructorDecl>(Entry) || Method->getParent()->isLambda())
    return;
  if (llvm::none_of(All, [](const Path &P) {
        return llvm::any_of(P.Resources, std::mem_fn(&Resource::isOwned));
      }))
    return;
  const CXXRecordDecl *Class = Method->getParent();
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  R.Quiet = !isa<CXXConstructorDecl>(Entry);
  for (Path &P : All) {
    P.Launches.clear();
    P.push(This);
  }
  destroy(R.Unit.Context.getCanonicalTagType(Class), End, All);
  R.Quiet = false;
  const FunctionDecl *Written = R.Unit.Code.definitionOf(Destructor);
  for (Path &P : All)
    Cuda.Lives.abandonObject(
        P, This,
        Written && Destructor->isUserProvided() ? Written->getBody() : End);
}

bool Interpreter::analyse(const FunctionDecl *Entry) {
  StepLimit = 2 * EntrySteps;
  R.LacksCode = !R.Unit.Code.isWhole(Entry);
  walk(Entry, [&](const Stmt *) { return StepLimit += StepsPerNode; });
  const auto *Method = dyn_cast<CXXMethodDecl>(Entry);
  Call Made{Entry->getBody(), Entry, Entry->getNumParams(),
            Method && Method->isImplicitObjectMemberFunction()};
  Paths All(1);
  Value This = nullptr;
  if (Made.HasObject)
    pushAll(All, This = isa<CXXConstructorDecl>(Entry) &&
                                !Entry->isDependentContext()
                            ? R.create(Storage::Global)
                            : T.symbol(1));
  if (This && This->object())
    Mem.resetObject(All[0], This, Mem.undefined());
  for (const ParmVarDecl *Parameter : Entry->parameters()) {
    const Value Given = T.symbol(
        isAggregate(Parameter->getType().getNonReferenceType()) ? 1 : Lowest);
    Given->Name = Parameter;
    pushAll(All, Given);
  }
  if (isAggregate(Entry->getReturnType()))
    Made.Result = T.symbol(1);
  R.InDestructor = isa<CXXDestructorDecl>(Entry);
  follow(Made, Entry, All);
  if (!Exhausted)
    endEntry(Entry, This, All);
  Cuda.Lives.finish();
  if (!Exhausted)
    Cuda.Owed.finish();
  return !Exhausted;
}

} // namespace cudatidy::host
