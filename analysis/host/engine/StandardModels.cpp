#include "analysis/host/engine/StandardModels.h"
#include "analysis/host/engine/Calls.h"
#include "analysis/host/engine/Containers.h"
#include "analysis/host/engine/Scripts.h"
#include "analysis/host/engine/SmartPointers.h"

namespace cudatidy::host {

using models::Class;
using models::Model;

const ir::Type &parameterType(const ir::Function &Callee, unsigned Index) {
  return *Callee.Parameters[Index]->Of->withoutReference();
}

SmallVector<Value, 8> popValues(Run &R, Path &P, const Call &Made) {
  SmallVector<Value, 8> Values = P.pop(Made.Count);
  for (auto [Each, Parameter] : llvm::zip(Values, Made.Callee->Parameters))
    if (const ir::Type &Of = *Parameter->Of; Of.isReference() &&
                                             !Of.Element->isAggregate() &&
                                             Of.Element->Is != ir::Type::Code)
      Each = R.Mem.read(P, Each);
  return Values;
}

bool invokeObject(Run &R, const ir::Type &Of, Call Made, Paths &All) {
  Made.Written = {};
  if (Of.Is == ir::Type::Code || (Of.isPointer() && Of.IsCallable)) {
    Made.HasObject = false;
    invokePointer(R, Made, All);
    return true;
  }
  const auto Fitting =
      llvm::filter_to_vector(Of.methods(), [&](const ir::Function *Each) {
        return Each->IsCallOperator && Each->Parameters.size() == Made.Count;
      });
  if (Fitting.size() != 1 || !Fitting[0]->body() || !Fitting[0]->hasObject() ||
      llvm::any_of(Fitting[0]->Parameters, [](const ir::Variable *Each) {
        return Each->Of->isReference();
      }))
    return false;
  Made.Callee = Fitting[0];
  Made.HasObject = true;
  invoke(R, Made, All);
  return true;
}

static bool isOwner(const ir::Type &Of) {
  return Of.Standard == Class::UniquePtr || Of.Standard == Class::SharedPtr;
}

/// `ceil` and `floor` make a division of integers of a ratio.
static Value rounded(Terms &T, Value V, bool IsUp) {
  if (!V->is(Operator::Ratio))
    return V;
  const Value Top = (*V)[0], Divisor = (*V)[1];
  return T.apply(Operator::Divide,
                 IsUp ? T.subtract(T.add(Top, Divisor), T.integer(1)) : Top,
                 Divisor);
}

static bool compareWithNull(Run &R, const Call &Made, bool IsEqual,
                            Paths &All) {
  if (Made.Count != 2 || Made.Callee->Parameters.size() != 2)
    return false;
  const bool IsFlipped = parameterType(*Made.Callee, 0).isPointer();
  if (!parameterType(*Made.Callee, !IsFlipped).isPointer() ||
      !isOwner(parameterType(*Made.Callee, IsFlipped)))
    return false;
  for (Path &P : All) {
    const Value IsNull = R.T.negate(
        R.Mem.read(P, R.T.member(P.pop(2)[IsFlipped], Slot::Pointer)));
    P.push(IsEqual ? IsNull : R.T.negate(IsNull));
  }
  return true;
}

static bool invokeFunction(Run &R, const Call &Made, Model Does, Paths &All) {
  if (Does == Model::MakeOwner)
    return makeOwner(R, Made, All);
  if (Does == Model::Equal || Does == Model::NotEqual)
    return compareWithNull(R, Made, Does == Model::Equal, All);
  if (Does == Model::CommonDivisor && Made.Count == 2) {
    for (Path &P : All) {
      const SmallVector<Value, 8> Given = popValues(R, P, Made);
      P.push(
          R.bounded(P, R.T.apply(Operator::CommonDivisor, Given[0], Given[1])));
    }
    return true;
  }
  if (Made.Count != 1 || Made.Callee->Parameters.empty())
    return false;
  const ir::Type &First = parameterType(*Made.Callee, 0);
  if (Does == Model::Invoke)
    return First.Is == ir::Type::Record &&
           invokeObject(R, First,
                        {Made.Node, nullptr, 0, true, {}, Made.Result}, All);
  if ((Does != Model::Ceiling && Does != Model::Floor) || !First.isArithmetic())
    return false;
  for (Path &P : All) {
    const Value Given = popValues(R, P, Made).front();
    P.push(R.bounded(P, rounded(R.T, Given, Does == Model::Ceiling)));
  }
  return true;
}

bool invokeModel(Run &R, const Call &Made, Paths &All) {
  const ir::Function &Callee = *Made.Callee;
  if (const models::Function *Api = Callee.description().Api;
      Api && Api->IsUsersModel) {
    invokeScript(R, Made, *Api, All);
    return true;
  }
  if (Callee.IsUserCode || Callee.IsTemplate)
    return false;
  const Model Does = Callee.description().Standard;
  if (!Made.HasObject)
    return invokeFunction(R, Made, Does, All);
  if (Made.Node->Is != Op::Call || Made.Node->function() != &Callee)
    return false;
  const ir::Type &Of = *Made.Node->arguments().front()->Of->Element;
  if (Callee.Does == ir::Function::Role::Constructor)
    return isOwner(Of) ? constructOwner(R, Made, Of, All)
                       : Of.Standard == Class::Vector &&
                             constructVector(R, Made, Of, All);
  if (Does == Model::None || Of.Standard == Class::Other)
    return false;
  return isOwner(Of) ? invokeOwner(R, Made, Of, Does, All)
                     : invokeContainer(R, Made, Of, Does, All);
}

bool destroyModel(Run &R, const ir::Type &Of, const Node *At, Paths &All) {
  const ir::Function *Destructor = Of.layout().Destructor;
  if (const models::Function *Api =
          Destructor ? Destructor->description().Api : nullptr;
      Api && Api->Does == models::Effect::Model) {
    invokeScript(R, {At, Destructor, 0, true}, *Api, All);
    popAll(All);
    return true;
  }
  if (isOwner(Of))
    releaseOwned(R, Of, At, All);
  else if (Of.Standard == Class::Vector)
    destroyVector(R, At, All);
  return isOwner(Of) || Of.Standard == Class::Vector;
}

} // namespace cudatidy::host
