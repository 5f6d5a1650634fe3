// The interpreter's models of small functions of the C++ library, and of
// copying and `dim3`.

#include "analysis/host/Interpreter.h"

namespace cudatidy::host {

using api::Class;
using api::Model;

SmallVector<Value, 8> Interpreter::popValues(Path &P, const Call &Made) {
  SmallVector<Value, 8> Values = P.pop(Made.Count);
  for (auto [Each, Parameter] : llvm::zip(Values, Made.Callee->parameters()))
    if (const QualType Type = Parameter->getType();
        Type->isReferenceType() && !isAggregate(Type->getPointeeType()) &&
        !Type->getPointeeType()->isFunctionType())
      Each = Mem.read(P, Each);
  return Values;
}

/// The operator that a call with \p Count arguments reaches, if only one can.
static const FunctionDecl *callOperatorOf(const CXXRecordDecl *Class,
                                          unsigned Count) {
  if (!Class || !Class->hasDefinition())
    return nullptr;
  SmallVector<const FunctionDecl *, 2> Fitting;
  for (const NamedDecl *Found :
       Class->lookup(Class->getASTContext().DeclarationNames.getCXXOperatorName(
           OO_Call))) {
    const FunctionDecl *Function = Found->getAsFunction();
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Found))
      if (llvm::hasSingleElement(Template->specializations()) &&
          Template->specializations().begin()->hasBody())
        Function = *Template->specializations().begin();
    if (Function && Function->getNumParams() == Count)
      Fitting.push_back(Function);
  }
  return Fitting.size() == 1 ? Fitting.front() : nullptr;
}

bool Interpreter::invokeObject(QualType Type, Call Made, Paths &All) {
  Type = Type.getNonReferenceType();
  Made.Written = {};
  if (Type->isFunctionPointerType() || Type->isFunctionType()) {
    Made.HasObject = false;
    invokePointer(Made, All);
    return true;
  }
  Made.Callee = callOperatorOf(Type->getAsCXXRecordDecl(), Made.Count);
  Made.HasObject = true;
  if (!R.Unit.Code.definitionOf(Made.Callee) ||
      llvm::any_of(Made.Callee->parameters(), [](const ParmVarDecl *Each) {
        return Each->getType()->isReferenceType();
      }))
    return false;
  invoke(Made, All);
  return true;
}

/// The value of a model that only computes, or null if \p Does is none.
static Value compute(Model Does, ArrayRef<Value> Given, Terms &T) {
  if (Does == Model::Ceiling || Does == Model::Floor) {
    if (Given.size() != 1 || !Given[0]->is(Operator::Ratio))
      return Given.size() == 1 ? Given[0] : nullptr;
    const Value Top = (*Given[0])[0], Divisor = (*Given[0])[1];
    return T.apply(Operator::Divide,
                   Does == Model::Floor
                       ? Top
                       : T.subtract(T.add(Top, Divisor), T.integer(1)),
                   Divisor);
  }
  if (Given.size() != (Does == Model::Clamp ? 3 : 2))
    return nullptr;
  if (llvm::any_of(Given, std::mem_fn(&Term::isFraction)))
    return T.apply(Operator::Real, Given[0], Given[1]);
  const Value First =
      T.apply(Does == Model::Minimum ? Operator::Minimum : Operator::Maximum,
              Given[0], Given[1]);
  return Does == Model::Clamp ? T.apply(Operator::Minimum, First, Given[2])
                              : First;
}

bool Interpreter::invokeFunctionModel(const Call &Made, Model Does,
                                      Paths &All) {
  const FunctionDecl *Callee = Made.Callee;
  if (Made.Count == 0 || Callee->getNumParams() == 0)
    return false;
  const QualType First =
      Callee->getParamDecl(0)->getType().getNonReferenceType();
  switch (Does) {
  case Model::Identity:
    for (Path &P : All)
      P.pop(Made.Count - 1);
    return true;
  case Model::Minimum:
  case Model::Maximum:
  case Model::Clamp:
  case Model::Ceiling:
  case Model::Floor: {
    if (!First->isArithmeticType())
      return false;
    const Value Spilled = Callee->getReturnType()->isReferenceType()
                              ? temporary(cast<Expr>(Made.Node), {})
                              : nullptr;
    for (Path &P : All) {
      const Value Computed = compute(Does, popValues(P, Made), T);
      const Value Result = Computed ? bounded(P, Computed) : R.unknown();
      if (Spilled)
        Mem.write(P, Spilled, Result);
      P.push(Spilled ? Spilled : Result);
    }
    return true;
  }
  case Model::Swap:
  case Model::Exchange: {
    if (Made.Count != 2 || First->isArrayType() ||
        (Does == Model::Exchange && isAggregate(First)))
      return false;
    const Value Spare = objectFor(Callee, Storage::Temporary, {});
    for (Path &P : All) {
      const Value B = P.pop(), A = P.pop(), Old = Mem.read(P, A);
      if (isAggregate(First)) {
        for (auto [To, From] : {std::pair(Spare, A), {A, B}, {B, Spare}})
          Mem.copy(P, To, From);
        Mem.erase(P, Spare);
      } else {
        Mem.write(P, A, Mem.read(P, B));
        if (Does == Model::Swap)
          Mem.write(P, B, Old);
      }
      P.push(Does == Model::Exchange ? Old : R.Start);
    }
    return true;
  }
  case Model::Compare: {
    const bool Flipped = First->isNullPtrType();
    if (Made.Count != 2 || Callee->getNumParams() != 2 ||
        !Callee->getParamDecl(!Flipped)->getType()->isNullPtrType() ||
        api::classOf(
            Callee->getParamDecl(Flipped)->getType().getNonReferenceType()) ==
            Class::Other)
      return false;
    for (Path &P : All) {
      const Value IsNull =
          T.negate(Mem.read(P, T.member(P.pop(2)[Flipped], Slot::Pointer)));
      P.push(Callee->getOverloadedOperator() == OO_EqualEqual
                 ? IsNull
                 : T.negate(IsNull));
    }
    return true;
  }
  case Model::Invoke:
    return Made.Count == 1 && First->isRecordType() &&
           invokeObject(First, {Made.Node, nullptr, 0, true, {}, Made.Result},
                        All);
  default:
    return false;
  }
}

bool Interpreter::invokeModel(const Call &Made, Paths &All) {
  const FunctionDecl *Callee = Made.Callee;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isTrivial() && Made.HasObject && Made.Count == 1) {
    for (Path &P : All) {
      const Value From = P.pop(), To = P.Stack.back();
      Cuda.access(P, From, false, Made.Node);
      Cuda.access(P, To, true, Made.Node);
      if (api::classOf(Method->getFunctionObjectParameterType()) ==
          Class::Array) {
        Mem.escape(P, From);
        Mem.resetBuffer(P, To, R.unknown());
      } else {
        Mem.copy(P, To, From, Made.Node);
      }
    }
    return true;
  }
  // A lambda without captures turns into a pointer to its body.
  if (isa_and_nonnull<CXXConversionDecl>(Method) &&
      Method->getParent()->isLambda()) {
    for (Path &P : All)
      P.Stack.back() = T.function(Method->getParent()->getLambdaCallOperator());
    return true;
  }
  if (R.Unit.Code.isUserCode(Callee) || Callee->isDependentContext())
    return false;
  const Model Does = api::modelOf(Callee);
  if (Does == Model::MakeOwner)
    return makeOwner(Made, All);
  if (!Made.HasObject || Does == Model::None)
    return invokeFunctionModel(Made, Does, All);
  const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Made.Node);
  const auto *E = dyn_cast<CallExpr>(Made.Node);
  if (!E)
    return false;
  const Expr *Object =
      OnObject ? OnObject->getImplicitObjectArgument() : E->getArg(0);
  QualType Type = Object->IgnoreParenImpCasts()->getType();
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  const Class Of = api::classOf(Type);
  if (Of == Class::UniquePtr || Of == Class::SharedPtr)
    return invokeOwner(Made, Type, Does, All);
  return Of != Class::Other && invokeContainer(Made, Type, Does, All);
}

bool Interpreter::constructModel(const Call &Made, QualType Type, Paths &All) {
  if (api::isDim3(Type) && Made.Count == 3) {
    for (Path &P : All) {
      const SmallVector<Value, 8> Axes = popValues(P, Made);
      for (auto [Axis, Field] :
           llvm::zip(Axes, Type->getAsRecordDecl()->fields()))
        Mem.write(P, T.member(P.Stack.back(), Field), Axis);
    }
    return true;
  }
  const Class Of = api::classOf(Type);
  if (Of == Class::UniquePtr || Of == Class::SharedPtr)
    return constructOwner(Made, Type, All);
  return Of == Class::Vector && constructVector(Made, Type, All);
}

bool Interpreter::destroyModel(QualType Type, const Stmt *At, Paths &All) {
  const Class Of = api::classOf(Type);
  if (Of == Class::UniquePtr || Of == Class::SharedPtr) {
    releaseOwned(Type, At, All);
    return true;
  }
  if (Of != Class::Vector)
    return false;
  for (Path &P : All) {
    const Value Vector = P.pop();
    Cuda.Queues.hostRelease(P, elementsOf(P, Vector, Type), At);
    Mem.write(P, T.member(Vector, Slot::Pointer), T.integer(0));
  }
  return true;
}

} // namespace cudatidy::host
