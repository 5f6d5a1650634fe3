// Follows calls into the user's functions, methods, constructors and lambdas.

#include "analysis/device/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

using api::DeviceOp;

/// Null if the callee is not known.
const FunctionDecl *Interpreter::resolve(const CallExpr *Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  if (!Callee && !Call->isTypeDependent() && !isa<CXXMemberCallExpr>(Call))
    return Functions.lookup(value(Call->getCallee()).constant().value_or(0));
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Method && Method->isVirtual() ? nullptr : Callee;
}

void Interpreter::addArguments(SmallVectorImpl<Argument> &To,
                               const FunctionDecl *Callee,
                               ArrayRef<const Expr *> Written) {
  for (const auto &[Index, Source] : llvm::enumerate(Written)) {
    const QualType Declared = Callee && Index < Callee->getNumParams()
                                  ? Callee->getParamDecl(Index)->getType()
                                  : QualType();
    QualType Type = typeOf(Source);
    const bool ByReference = Declared.isNull() ? !Callee && isPlace(Source)
                                               : Declared->isReferenceType();
    if (!Declared.isNull() && (!Declared->isLValueReferenceType() ||
                               Declared->getPointeeType().isConstQualified()))
      Type.addConst();
    if (!ByReference && Type->isArrayType())
      Type = Context.getArrayDecayedType(typeOf(Source));
    Value Held = ByReference ? address(Source) : value(Source);
    To.push_back(
        {Source, Type, std::move(Held), ByReference || isAggregate(Type)});
  }
}

Value Interpreter::call(const CallExpr *Call) {
  if (isa<CUDAKernelCallExpr>(Call)) {
    Heap.blurAll();
    return {};
  }
  const FunctionDecl *Callee = resolve(Call);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  ArrayRef<const Expr *> Written(Call->getArgs(), Call->getNumArgs());
  SmallVector<Argument, 4> Passed;
  const auto *Member =
      dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts());
  const Expr *Object = Member ? Member->getBase() : nullptr;
  if (Method && isa<CXXOperatorCallExpr>(Call))
    Object = Written.consume_front();
  if (Object && (Method || !Callee)) {
    if (const std::optional<DeviceOp> Of = api::coordinatesNamedBy(Object))
      return vectorOf(Call->getType(), {coordinate(*Of, 0), coordinate(*Of, 1),
                                        coordinate(*Of, 2)});
    const bool IsPointer = Member && Member->isArrow();
    QualType Type = Object->IgnoreParenBaseCasts()->getType();
    if (IsPointer && Type->isPointerType())
      Type = Type->getPointeeType();
    if (Method && (Method->isConst() || Method->isStatic()))
      Type.addConst();
    Passed.push_back(
        {Object, Type, IsPointer ? value(Object) : address(Object), true});
  } else if (Method) {
    Passed.push_back(
        {nullptr, Context.getCanonicalTagType(Method->getParent()).withConst(),
         Value::vague(), true});
  } else if (!Callee && Call->isTypeDependent()) {
    evaluate(Call->getCallee());
  }
  addArguments(Passed, Callee, Written);

  const FunctionDecl *Definition = Code.definitionOf(Callee);
  if (Method && (!Definition || Method->isTrivial()) && Passed.size() == 2 &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator())) {
    copy(Passed[0].Held, Passed[1].Held, Passed[1].Type, Passed[0].Source,
         Passed[1].Source);
    return Passed[0].Held;
  }
  return Definition ? enter(Definition, Call, Passed)
                    : callBuiltin(Callee, Call, Passed);
}

/// Gives the value if the class is held as one, and else fills \p Address.
Value Interpreter::construct(const CXXConstructExpr *Construct,
                             const Value &Address) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const QualType Type = Construct->getType();
  const bool IsAggregate = isAggregate(Type);
  if (IsAggregate && Construct->requiresZeroInitialization())
    fill(Address, Type, Value::known(0));
  if (Type->isArrayType() ||
      (Constructor->isTrivial() && Constructor->isDefaultConstructor()))
    return Value::vague();

  SmallVector<Argument, 4> Passed{{Construct, Type, Address, true}};
  addArguments(Passed, Constructor,
               {Construct->getArgs(), Construct->getNumArgs()});
  const FunctionDecl *Definition = Code.definitionOf(Constructor);
  if (Definition && !Constructor->isTrivial())
    return enter(Definition, Construct, Passed);
  if (Constructor->isCopyOrMoveConstructor()) {
    if (!IsAggregate)
      return inputOf(Passed[1]);
    copy(Address, Passed[1].Held, Type, nullptr, Passed[1].Source);
    return Address;
  }
  const Value Made =
      callBuiltin(Constructor, Construct, ArrayRef(Passed).drop_front());
  if (IsAggregate)
    copy(Address, Made, Type, nullptr, nullptr);
  return Made;
}

Value Interpreter::allocate(const Expr *At, const Value &Bytes) {
  constexpr unsigned HeapAlignment = 16;
  return Value::startOf(Heap.add({Space::Heap, nullptr, 0, At, Bytes.constant(),
                                  false, HeapAlignment, true}));
}

Value Interpreter::evaluateNew(const CXXNewExpr *New) {
  const FunctionDecl *Allocator = New->getOperatorNew();
  const QualType Type = New->getAllocatedType();
  if (!Allocator || Code.definitionOf(Allocator))
    return Value::vague();
  if (Allocator->isReservedGlobalPlacementOperator()) {
    const Value Address = value(New->getPlacementArg(0));
    escape(Address, true);
    return Address;
  }
  const std::optional<const Expr *> Count = New->getArraySize();
  return allocate(New, multiply(Count ? value(*Count) : Value::known(1),
                                Value::known(sizeOf(Context, Type))));
}

/// For a method, the first of \p Passed is the object.
Value Interpreter::enter(const FunctionDecl *Definition, const Expr *At,
                         Arguments Passed) {
  // A recursion is followed one level deep.
  unsigned Repeats = 0;
  for (const Frame *Outer = Current; Outer; Outer = Outer->Caller)
    Repeats += Outer->Function == Definition;
  if (Repeats > 1)
    return callUnknown(DeviceOp::Unmodelled, nullptr, At, Passed);

  const QualType Type = Definition->getReturnType();
  Value Returned = newLocal(Type);
  Frame New{Definition, {unsigned(Locals.size())}, unsigned(Log.Calls.size())};
  Log.Calls.push_back(here(At));
  const auto *Last = dyn_cast_or_null<Expr>(LastStatement);
  New.IsLast = Current->IsLast && Last && Last->IgnoreImplicit() == At;
  New.Caller = Current;
  New.Result = Returned;
  if (isa<CXXMethodDecl>(Definition) && !Passed.empty())
    New.This = Passed.consume_front().Held;
  for (const auto &[Parameter, Given] :
       llvm::zip(Definition->parameters(), Passed)) {
    Value &Address = New.Addresses[Parameter] = Given.Held;
    if (!Given.IsAddress) {
      Address = newLocal(Parameter->getType(), Parameter);
      poke(Address, Parameter->getType(), Given.Held);
    }
  }
  runFrame(New);
  if (Type->isVoidType() || isAggregate(Type))
    return Returned;
  Value Made = peek(Returned, Type);
  // A template as written does not show that the call names an object.
  if (Type->isReferenceType() && !isPlace(At))
    return load(Made, Type->getPointeeType(), At);
  return Made;
}

void Interpreter::runFrame(Frame &New) {
  const llvm::SaveAndRestore Inside(Current, &New);
  LacksCode |= Reader.mayLackCode(New.Function);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(New.Function))
    runInitializers(Constructor);
  else if (const auto *Method = dyn_cast<CXXMethodDecl>(New.Function);
           Method && Method->getParent()->isLambda())
    bindCaptures(Method->getParent());
  execute(New.Function->getBody());
  // Threads that jumped into a nested statement were not followed.
  for (auto &[Label, Skipped] : New.Labels) {
    IsStopped |= Skipped.Waiting.isAlive();
    arrive(Skipped);
  }
  Locals.resize(New.Returned.Locals);
  Now.keep(New.Returned.Locals);
  arrive(New.Returned);
}

void Interpreter::bindCaptures(const CXXRecordDecl *Closure) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *OfThis = nullptr;
  if (Closure->isDependentContext())
    return;
  Closure->getCaptureFields(Fields, OfThis);
  auto AddressOf = [&](const FieldDecl *Field, bool IsIndirect) {
    const Value Address = memberAddress(Current->This, Field);
    return IsIndirect ? peek(Address, Field->getType()) : Address;
  };
  for (const LambdaCapture &Capture : Closure->captures())
    if (Capture.capturesVariable()) {
      const FieldDecl *Field = Fields.lookup(Capture.getCapturedVar());
      Current->Addresses[Capture.getCapturedVar()] =
          AddressOf(Field, Field->getType()->isReferenceType());
    }
  if (OfThis)
    Current->This = AddressOf(OfThis, OfThis->getType()->isPointerType());
}

void Interpreter::runInitializers(const CXXConstructorDecl *Constructor) {
  for (const CXXCtorInitializer *Part : Constructor->inits()) {
    Value Address = Current->This;
    if (const FieldDecl *Field = Part->getMember()) {
      initialize(memberAddress(Address, Field), Field->getType(),
                 Part->getInit());
    } else if (const IndirectFieldDecl *Nested = Part->getIndirectMember()) {
      for (const NamedDecl *Step : Nested->chain())
        Address = memberAddress(Address, cast<FieldDecl>(Step));
      initialize(Address, Nested->getType(), Part->getInit());
    } else {
      const QualType Type = Part->getTypeSourceInfo()->getType();
      initialize(advance(Address, offsetOf(Type->getAsCXXRecordDecl(),
                                           Constructor->getParent())),
                 Type, Part->getInit());
    }
  }
}

} // namespace cudatidy::device
