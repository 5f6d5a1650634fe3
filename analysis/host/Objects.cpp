// The part of the interpreter that builds and destroys objects.

#include "analysis/host/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

/// The elements of a longer list are not followed.
constexpr size_t MaxListLength = 64;

bool isBuiltInPlace(const Expr *E) {
  return isa<CompoundLiteralExpr>(E) ||
         (E->isPRValue() &&
          isa<CXXConstructExpr, InitListExpr, CXXParenListInitExpr, CallExpr,
              LambdaExpr, CXXBindTemporaryExpr, ImplicitValueInitExpr,
              ConditionalOperator>(E));
}

void Interpreter::initializeList(Value Place, QualType Type,
                                 ArrayRef<Expr *> Parts,
                                 const FieldDecl *OfUnion, Paths &All) {
  const bool IsShort = Parts.size() <= MaxListLength;
  const bool IsPlain = api::classOf(Type) != api::Class::Array;
  for (Path &P : All)
    if (Type->isArrayType() || !IsPlain)
      Mem.resetBuffer(P, Place, IsShort ? T.integer(0) : R.unknown());
    else
      Mem.resetObject(P, Place, T.integer(0));
  auto Next = [&](Value Part, QualType Of) {
    if (!Parts.empty())
      if (const Expr *Init = Parts.consume_front())
        initialize(Part, Of, Init, All);
  };
  if (const ArrayType *Array = R.Unit.Context.getAsArrayType(Type)) {
    const QualType Element = Array->getElementType();
    // The rows of a table share its start, and each would reset all of it.
    for (int64_t I = 0; !Parts.empty(); ++I)
      if (!Element->isArrayType() && I < static_cast<int64_t>(MaxListLength))
        Next(T.offset(Place, T.integer(I * R.sizeOf(Element))), Element);
      else if (const Expr *Rest = Parts.consume_front();
               Rest && !R.Unit.Context.getBaseElementType(Element)
                            ->isArithmeticType()) {
        evaluateUnknown(Rest, All);
        popAll(All);
      }
    if (Element->isArrayType())
      for (Path &P : All)
        Mem.resetBuffer(P, Place, R.unknown());
    return;
  }
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl())
    for (const CXXBaseSpecifier &Base : Class->bases())
      Next(Place, Base.getType());
  for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
    if (!Field->isUnnamedBitField() && (!OfUnion || Field == OfUnion))
      Next(IsPlain ? T.member(Place, Field) : Place, Field->getType());
}

void Interpreter::initializeClosure(Value Place, const LambdaExpr *Lambda,
                                    Paths &All) {
  for (auto [Field, Init] :
       llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
    if (Init)
      initialize(T.member(Place, Field), Field->getType(), Init, All);
}

void Interpreter::construct(Value Place, const CXXConstructExpr *Construct,
                            Paths &All) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const QualType Type = Construct->getType();
  if (Construct->isElidable())
    if (const auto *Source =
            dyn_cast<MaterializeTemporaryExpr>(Construct->getArg(0))) {
      initialize(Place, Type, Source->getSubExpr(), All);
      return;
    }
  const bool IsEmpty = Constructor->isTrivial() && Construct->getNumArgs() == 0;
  for (Path &P : All)
    if (Type->isArrayType() &&
        (!IsEmpty || Construct->requiresZeroInitialization())) {
      Mem.resetBuffer(P, Place, R.unknown());
      if (Type.isDestructedType())
        Mem.expose(P, Place);
    } else if (Construct->requiresZeroInitialization()) {
      Mem.resetObject(P, Place, T.integer(0));
    }
  if (IsEmpty || Type->isArrayType())
    return;
  const ArrayRef<const Expr *> Written(Construct->getArgs(),
                                       Construct->getNumArgs());
  pushAll(All, Place);
  pushArguments(Constructor, Written, All);
  const Call Made{Construct, Constructor, Construct->getNumArgs(), true,
                  Written};
  if (Constructor->isCopyConstructor() && !Constructor->isUserProvided() &&
      !Constructor->getParent()->hasTrivialDestructor() &&
      R.Unit.Code.isUserCode(Constructor))
    for (const Path &P : All)
      for (const Cell &Each : P.Memory.under(P.Stack.back()->Root))
        if (Object *Owned = Each.Held->object();
            Owned && Each.Place->declaration() &&
            (*Each.Place)[0] == P.Stack.back())
          Owned->Copied = R.here(Construct);
  if (Constructor->isTrivial() || !constructModel(Made, Type, All))
    invoke(Made, All);
  for (Path &P : All) {
    P.pop();
    if (Constructor->getParent()->isPolymorphic())
      Mem.write(P, T.member(Place, Slot::DynamicType), T.function(Constructor));
  }
}

void Interpreter::initialize(Value Place, QualType Type, const Expr *Init,
                             Paths &All) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (All.empty() || !step(All))
    return;
  if (!isAggregate(Type)) {
    Type->isReferenceType() ? address(Init, All) : value(Init, All);
    for (Path &P : All)
      assign(P, Place, P.pop(), Init);
    return;
  }
  const auto *Cast = dyn_cast<CastExpr>(Init);
  const auto *List = dyn_cast<InitListExpr>(Init);
  const Expr *Inner = unwrapped(Init);
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Init))
    Inner = Bound->getSubExpr();
  else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Init))
    Inner = Literal->getInitializer();
  else if (Cast && Cast->getSubExpr()->isPRValue() &&
           isAggregate(Cast->getSubExpr()->getType()))
    Inner = Cast->getSubExpr();
  else if (List && List->isSemanticForm() && List->isTransparent())
    Inner = List->getInit(0);

  if (Inner) {
    initialize(Place, Type, Inner, All);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init)) {
    construct(Place, Construct, All);
  } else if (List && isAggregate(List->getType()) && !Type->isDependentType()) {
    initializeList(Place, Type, List->inits(),
                   List->getInitializedFieldInUnion(), All);
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(Init)) {
    initializeList(Place, Type, Parens->getInitExprs(),
                   Parens->getInitializedFieldInUnion(), All);
  } else if (isa<ImplicitValueInitExpr>(Init)) {
    initializeList(Place, Type, {}, nullptr, All);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Init)) {
    initializeClosure(Place, Lambda, All);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Init);
             Choice && Choice->isPRValue()) {
    value(Choice->getCond(), All);
    Paths Others = split(All);
    initialize(Place, Type, Choice->getTrueExpr(), All);
    initialize(Place, Type, Choice->getFalseExpr(), Others);
    append(All, Others);
  } else {
    const auto *Returning =
        Init->isPRValue() ? dyn_cast<CallExpr>(Init) : nullptr;
    Returning ? (void)evaluateCall(Returning, All, Place) : value(Init, All);
    for (Path &P : All) {
      const Value Source = P.pop();
      if (Source == Place)
        continue;
      if (Type->isArrayType() || !isAggregate(Init->getType())) {
        Mem.escape(P, Source);
        Mem.resetBuffer(P, Place, R.unknown());
      } else {
        Cuda.access(P, Source, false, Init);
        Mem.copy(P, Place, Source, Init);
      }
    }
  }
}

void Interpreter::initializeMembers(const CXXConstructorDecl *Constructor,
                                    Paths &All) {
  const Value This = All.empty() ? nullptr : Mem.read(All[0], R.frame().This);
  for (const CXXCtorInitializer *Each : Constructor->inits()) {
    if (All.empty())
      return;
    Value Place = This;
    if (const IndirectFieldDecl *Nested = Each->getIndirectMember())
      for (const NamedDecl *Link : Nested->chain())
        Place = T.member(Place, Link);
    else if (Each->getMember())
      Place = T.member(This, Each->getMember());
    const QualType Type = Each->getAnyMember()
                              ? Each->getAnyMember()->getType()
                              : Each->getTypeSourceInfo()->getType();
    // If the constructor throws, what it has built so far is destroyed.
    Locals.push_back({Place, Type, true});
    inScope(Each->getInit(), All,
            [&] { initialize(Place, Type, Each->getInit(), All); });
    markAlive(Place, Type, All);
  }
}

void Interpreter::destroyMembers(const CXXRecordDecl *Class, const Stmt *At,
                                 Paths &All) {
  auto Destroy = [&](QualType Type, const FieldDecl *Field) {
    if (!Type.isDestructedType())
      return;
    for (Path &P : All)
      P.push(Field ? T.member(P.Stack.back(), Field) : P.Stack.back());
    destroy(Type, At, All);
  };
  const auto Fields = llvm::to_vector(Class->fields());
  if (!Class->isUnion())
    for (const FieldDecl *Field : llvm::reverse(Fields))
      Destroy(Field->getType(), Field);
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class->bases()))
    Destroy(Base.getType(), nullptr);
}

void Interpreter::destroy(QualType Type, const Stmt *At, Paths &All) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const llvm::SaveAndRestore Tidying(R.InDestructor, R.InDestructor + 1);
  if (All.empty() || !step(All) || destroyModel(Type, At, All))
    return;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
  if (!Destructor || !R.Unit.Code.isUserCode(Class)) {
    for (Path &P : All)
      if (const Value Address = P.pop(); Type.isDestructedType()) {
        Class ? Mem.surrenderMembers(P, Address) : Mem.surrender(P, Address);
        if (Destructor && api::mayWaitForDevice(Destructor))
          Cuda.unseenCode(P, Destructor);
      }
    return;
  }
  if (Destructor->isUserProvided()) {
    for (Path &P : All)
      P.push(P.Stack.back());
    invoke({At, Destructor, 0, true}, All);
    popAll(All);
  }
  destroyMembers(Class->getDefinition(), At, All);
  popAll(All);
}

} // namespace cudatidy::host
