#include "analysis/device/engine/Interpreter.h"
#include "analysis/device/engine/RegisterWork.h"
#include "analysis/device/ptx/Assembly.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

using ir::Node;
using Role = ir::Function::Role;

Value Calls::addressOf(const ir::Function &Function) {
  const auto Address = int64_t(R.symbolFor(&Function));
  Pointees[Address] = &Function;
  return Value::known(Address);
}

SmallVector<Argument, 4> Calls::evaluateArguments(const Node &Call) {
  SmallVector<Argument, 4> Passed;
  for (const Node *Each : Call.arguments())
    Passed.push_back({Each, Each->Of->withoutReference(),
                      I.Values.evaluate(*(*Each)[0]), Each->isByAddress()});
  return Passed;
}

Value Calls::call(const Node &Call) {
  const ir::Function *Callee = Call.function();
  if (!Callee)
    if (const auto Address = I.Values.evaluate(*Call.callee()).constant();
        Address && llvm::isUInt<48>(*Address))
      Callee = Pointees.lookup(*Address);
  std::optional<Value> Result;
  if (Call.result())
    Result = I.Values.evaluate(*Call.result());
  const SmallVector<Argument, 4> Passed = evaluateArguments(Call);
  if (!R.Now.isAlive())
    return Value::vague();
  const ir::Type &Gives = Result ? *Call.Of->Element
                          : Callee && Callee->Of->isReference() ? *Callee->Of
                                                                : *Call.Of;
  return dispatch({I.Things, I.Traced, Call, Callee, Passed, Gives, Result},
                  Call.has(ir::HasObject));
}

Value Calls::dispatch(const CallSite &Call, bool HasObject) {
  if (!Call.Callee || Call.At.has(ir::IsVirtual))
    return I.Unknown.skip(Call, "it is not known which function is called");
  if (Call.Callee->body() && R.Code.Effects.isInert(*Call.Callee))
    return Call.Result                ? *Call.Result
           : Call.Gives.isReference() ? I.Things.newLocal(*Call.Gives.Element)
                                      : Value::vague();
  if (Call.Callee->body() && skipRegisterWork(R, I.Order, Call))
    return {};
  if (Call.Callee->body() && isSpareArithmetic(R, Call)) {
    R.Lost.gap(Call.At, "this long computation is left out, to save steps");
    I.Things.memory().havocAll();
    return I.Unknown.call(models::DeviceOp::Opaque, Call);
  }
  if (Call.Callee->body())
    return enter(Call, HasObject);
  if (Call.Callee->IsUserCode && Call.Callee->IsUserProvided)
    return I.Unknown.skip(Call, "the body of this function is not in sight");
  return callLibrary(Call, HasObject);
}

/// Whether \p Call gives its object the value of another of the same class.
static bool copiesObject(const CallSite &Call) {
  const ir::Function &Callee = *Call.Callee;
  return (Callee.IsCopyConstructor || Callee.IsMoveConstructor ||
          Callee.Assigns == ir::Function::Assignment::Replaces) &&
         Call.Arguments.size() == 2 && Call.Arguments[1].IsAddress &&
         Call.Arguments[0].Of->Canonical == Call.Arguments[1].Of->Canonical;
}

Value Calls::callLibrary(const CallSite &Call, bool HasObject) {
  const bool Constructs = HasObject && Call.Callee->Does == Role::Constructor;
  if (HasObject && copiesObject(Call)) {
    const Argument &To = Call.Arguments[0], &From = Call.Arguments[1];
    I.Traced.copy({To.Held, *To.At, To.slot()},
                  {From.Held, *From.At, From.slot()}, *To.Of, Constructs);
    return To.Held;
  }
  if (Call.Callee->description().OnDevice.Op == models::DeviceOp::Script)
    return callScript(I, Call);
  if (!Constructs)
    return I.Library.call(Call);
  // To its model, a constructor is a function that gives the object.
  const Argument &Object = Call.Arguments[0];
  return I.Library.call({I.Things, I.Traced, Call.At, Call.Callee,
                         Call.Arguments.drop_front(), *Object.Of, Object.Held});
}

void Calls::launch(const Node &Launch) {
  for (const Argument &Each : evaluateArguments(Launch))
    if (Each.IsAddress || Each.isPointer())
      I.Things.escape(Each.Held, true, Launch);
  R.Lost.approximation(Launch, "a kernel that is launched here may write any "
                               "buffer");
  I.Things.memory().havocAll();
}

void Calls::runDestructor(const ir::Function &Destructor, const Value &Object,
                          const Node &At) {
  // A library's own destructors neither wait nor touch the user's memory.
  if (!Destructor.IsUserCode)
    return;
  const Argument This{&At, Destructor.Class, Object, true};
  dispatch({I.Things, I.Traced, At, &Destructor, This, *Destructor.Of}, true);
}

void Calls::skipDestructors(const Value &Objects, const Node &At) {
  R.Lost.gap(At, "the destructors of these objects are not followed");
  I.Things.escape(Objects, true, At);
  I.Order.presumeEverything(At);
}

void Calls::bindParameter(Frame &New, const ir::Variable &Parameter,
                          const Argument &Passed, const CallSite &Call) {
  // In a template as written, or through a pointer, the caller may not know how
  // the parameter is passed.
  if (Passed.IsAddress && (Parameter.IsAlias || Passed.Of->isAggregate()))
    return New.bind(Parameter, Passed.Held);
  const ir::Type &Of = *Parameter.Of->withoutReference();
  const Value Held = Call.read(Passed);
  const Value Address = I.Things.newLocal(Of, &Parameter);
  I.Things.fill(Address, Of, Of.isAggregate() ? Value::vague() : Held);
  New.bind(Parameter, Address);
}

Value Calls::enter(const CallSite &Call, bool HasObject) {
  const ir::Function &Callee = *Call.Callee;
  unsigned Repeats = 0;
  for (const Frame *Outer = I.Current; Outer; Outer = Outer->Caller)
    Repeats += &Outer->Function == &Callee;
  if (Repeats > budget::device::Recursion)
    return I.Unknown.skip(Call, "recursion is followed only one level deep");

  const ir::Type &Of = *Callee.Of;
  Frame New(Callee);
  New.Caller = I.Current;
  const Node *Last = I.Current->LastStatement;
  New.IsLast = Last && Last->Is == ir::Op::Evaluate && (*Last)[0] == &Call.At;
  New.Result = Call.Result ? *Call.Result : I.Things.newLocal(Of);
  New.Returned = I.Lifetimes.here();
  ArrayRef<Argument> Passed = Call.Arguments;
  if (HasObject)
    New.This = Passed.consume_front().Held;
  for (const auto &[Parameter, Given] : llvm::zip(Callee.Parameters, Passed))
    bindParameter(New, *Parameter, Given, Call);

  R.Log.Calls.push_back(R.here(Call.At));
  const llvm::SaveAndRestore Inside(R.Call, unsigned(R.Log.Calls.size() - 1));
  run(New);
  if (Of.isAggregate() || Of.Is == ir::Type::Void ||
      Callee.Does == Role::Constructor)
    return New.Result;
  return I.Things.peek(New.Result, Of);
}

void Calls::run(Frame &New) {
  const llvm::SaveAndRestore Inside(I.Current, &New);
  const ir::Body &Code = *New.Function.body();
  // A probe speaks for all architectures, and a run for one.
  if (Code.MayLackDeviceCode || Code.IsCutOff ||
      (R.Given.isProbe() && !Code.IsWhole))
    R.lackCode(New.Function.Loc);
  New.LastStatement = New.IsLast ? Code.Code : nullptr;
  I.Control.execute(Code.Code);
  for (auto &[Number, Skipped] : New.Labels)
    if (Skipped.Waiting.isAlive())
      R.stop(*Code.Code, "a jump into a nested statement is not followed");
  CUDA_TIDY_ASSERT(I.Lifetimes.cleanups() == New.Returned.Cleanups);
  I.Things.release(New.Returned.Locals);
  I.Paths.arrive(New.Returned);
}

} // namespace cudatidy::device
