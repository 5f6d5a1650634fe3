#include "analysis/host/engine/Calls.h"
#include "analysis/host/engine/Accesses.h"
#include "analysis/host/engine/Expressions.h"
#include "analysis/host/engine/Functions.h"
#include "analysis/host/engine/Objects.h"
#include "analysis/host/engine/Overrides.h"
#include "analysis/host/engine/Runtime.h"
#include "analysis/host/engine/StandardModels.h"
#include "analysis/host/engine/UnseenCalls.h"

namespace cudatidy::host {

/// The status that a user's function returns is for its caller to read.
static void markStatus(Run &R, const Call &Made, Paths &All) {
  if (Made.Node->Is != Op::Call ||
      Made.Node->Of->Status == models::Library::None ||
      (Made.Callee && (Made.Callee->Of->Status == models::Library::None ||
                       ir::takesStatus(*Made.Callee))))
    return;
  const unsigned Time = R.now();
  const Site *At = R.here(Made.Node);
  llvm::SmallDenseMap<Value, Value> Marked;
  for (Path &P : All) {
    const Value Returned = P.pop();
    Value &Status = Marked[Returned];
    Status = Status ? Status : R.T.status(Returned);
    R.Statuses[Status] = {At, Time};
    R.inspect(P, Returned);
    R.Events.onStatus(P, Status, At, Time);
    P.push(Status);
  }
}

static bool mayChangeObject(const ir::Variable *Parameter) {
  const ir::Type *Pointee = Parameter->Of->Element;
  return Pointee && Pointee->Is == ir::Type::Record && !Pointee->IsConst;
}

void invoke(Run &R, const Call &Made, Paths &All) {
  if (All.empty() || !R.step(All))
    return;
  const ir::Function *Callee = Made.Callee;
  const bool HasBody = Callee && Callee->body();
  // What the user says of a function counts for more than its code.
  if (const models::Function *Api =
          Callee ? Callee->description().Api : nullptr;
      Api && (!HasBody || Api->Resource == models::Family::Custom ||
              Api->Does == models::Effect::Check))
    return invokeApi(R, Made, *Api, All);
  if (Callee && invokeModel(R, Made, All))
    return;
  if (!HasBody || !tryToFollow(R, Made, All)) {
    if (HasBody &&
        (Made.HasObject || llvm::any_of(Callee->Parameters, mayChangeObject)))
      R.LastSkippedCall = R.now();
    invokeUnseen(R, Made, All);
  }
  markStatus(R, Made, All);
}

void invokePointer(Run &R, Call Made, Paths &All) {
  forEachGroup(
      All,
      [&](Path &P) -> Value {
        const Value Target = P.operand(Made.Count);
        P.Stack.erase(P.Stack.end() - Made.Count - 1);
        if (Target->function())
          return Target;
        R.Mem.invalidate(P, Target);
        return nullptr;
      },
      [&](Value Target, Paths &Some) {
        Made.Callee = Target ? Target->function() : nullptr;
        invoke(R, Made, Some);
      });
}

static const ir::Function *onlyOverride(Session &Unit,
                                        const ir::Function &Method) {
  const auto [Entry, IsNew] = Unit.OnlyOverrides.try_emplace(&Method);
  if (IsNew)
    Entry->second = onlyOverrideOf(Method, Unit.Code);
  return Entry->second;
}

/// The address of the \p Derived of which \p Address is the \p Base.
static Value derivedAddress(Run &R, Value Address, const ir::Type &Derived,
                            const ir::Type &Base) {
  const auto Bases = ir::pathToBase(Derived, Base);
  for (const ir::Field *Part : llvm::reverse(*Bases))
    if (!Part->SharesAddress)
      Address = Address->entity() == Part ? (*Address)[0]
                                          : R.T.member(Address, Slot::Derived);
  return Address;
}

static void invokeVirtual(Run &R, Call Made, Paths &All) {
  const ir::Function &Method = *Made.Callee;
  forEachGroup(
      All, [&](Path &P) { return constructorAt(R, P, P.operand(Made.Count)); },
      [&](Value Constructor, Paths &Some) {
        const ir::Type *Class =
            Constructor ? Constructor->function()->Class : nullptr;
        const ir::Function *Final = Class ? ir::finalOverrider(Method, *Class)
                                          : onlyOverride(R.Unit, Method);
        Made.Callee = Final ? Final : &Method;
        if (!Final) {
          invokeUnseen(R, Made, Some);
          return markStatus(R, Made, Some);
        }
        for (Path &P : Some) {
          Value &This = P.operand(Made.Count);
          if (!Class) {
            This = derivedAddress(R, This, *Final->Class, *Method.Class);
            continue;
          }
          This = withoutBases(This);
          const auto Bases = ir::pathToBase(*Class, *Final->Class);
          for (const ir::Field *Base : *Bases)
            This = baseAddress(R, This, *Base);
        }
        invoke(R, Made, Some);
      });
}

/// Leaves the address of the object on the stack.
static void construct(Run &R, const Call &Made, Paths &All) {
  const Value Address = All.empty() ? nullptr : All.front().operand(Made.Count);
  if (Made.Node->has(ir::CopiesOwner))
    for (Path &P : All)
      noteShallowCopy(R, P, P.operand(0), Made.Node);
  invoke(R, Made, All);
  for (Path &P : All) {
    P.operand(0) = Address;
    setDynamicType(R, P, Address, *Made.Callee);
  }
}

void evaluateCall(Run &R, const Node &E, Paths &All) {
  Call Made{&E, E.function(), 0, E.has(ir::HasObject)};
  Made.Written = E.arguments().drop_front(Made.HasObject);
  Made.Count = Made.Written.size();
  if (E.result())
    Made.Result = evaluateTarget(R, *E.result(), All);
  if (E.callee())
    evaluate(R, *E.callee(), All);
  for (const Node *Argument : E.arguments())
    evaluate(R, *(*Argument)[0], All);
  if (!Made.Callee)
    invokePointer(R, Made, All);
  else if (E.has(ir::IsVirtual))
    invokeVirtual(R, Made, All);
  else if (Made.HasObject &&
           Made.Callee->Does == ir::Function::Role::Constructor)
    construct(R, Made, All);
  else
    invoke(R, Made, All);
}

} // namespace cudatidy::host
