#include "analysis/lower/Casts.h"
#include "analysis/lower/Dependent.h"

namespace cudatidy::lower {

/// The bases through which \p Cast goes, from the derived class down.
static SmallVector<const ir::Field *, 2> basesOf(Frame &F, const CastExpr *Cast,
                                                 QualType Derived) {
  if (Derived->isPointerType())
    Derived = Derived->getPointeeType();
  SmallVector<const ir::Field *, 2> Path;
  for (const CXXBaseSpecifier *Step : Cast->path()) {
    const CXXRecordDecl *Class = Derived->getAsCXXRecordDecl();
    if (F.Build.type(Derived)->Is == ir::Type::Record && Class &&
        Class->hasDefinition())
      if (const ir::Field *Base = F.Owner.Types.base(Class, Step->getType());
          Base && !Base->SharesAddress)
        Path.push_back(Base);
    Derived = Step->getType();
  }
  return Path;
}

static Lowered lowerClassCast(Frame &F, const CastExpr *Cast) {
  const Expr *From = Cast->getSubExpr();
  const bool IsPointer = Cast->getType()->isPointerType();
  Code Object = IsPointer ? lowerValue(F, From) : lowerAddress(F, From);
  if (Cast->getCastKind() != CK_BaseToDerived) {
    for (const ir::Field *Base : basesOf(F, Cast, From->getType()))
      Object = F.Build.member(Cast, Object, Base);
    return {Object, !IsPointer};
  }
  const auto Path = basesOf(F, Cast, Cast->getType());
  for (const ir::Field *Base : llvm::reverse(Path)) {
    ir::Node *Outer = F.Build.make(Op::Derived, Cast,
                                   F.Build.pointerTo(Base->Parent), Object);
    Outer->Named = Base;
    Object = Outer;
  }
  return {Object, !IsPointer};
}

/// `(void)status` is as good as a look at it, so a variable is read.
static Code lowerDiscard(Frame &F, const CastExpr *Cast) {
  const Expr *From = Cast->getSubExpr();
  const bool IsName = isa<DeclRefExpr>(From->IgnoreParenImpCasts());
  return F.Build.statement(
      Op::Discard, Cast, IsName ? lowerValue(F, From) : lowerEffects(F, From));
}

static Code lowerConversion(Frame &F, const CastExpr *Cast) {
  const Expr *From = Cast->getSubExpr();
  return F.Build.convert(From, F.Build.type(typeOf(From, F.context())),
                         F.Build.type(Cast->getType()), lowerValue(F, From));
}

Lowered lowerCast(Frame &F, const CastExpr *Cast, Want Wanted) {
  const Expr *From = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return {lowerValue(F, From), F.Build.type(Cast->getType())->isAggregate()};
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_Dynamic:
    return lowerExpression(F, From, Wanted);
  case CK_LValueBitCast:
  case CK_LValueToRValueBitCast:
    return {lowerAddress(F, From), true};
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_BitCast:
    return {lowerValue(F, From)};
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return lowerClassCast(F, Cast);
  case CK_NullToPointer:
    return {F.Build.constant(Cast, F.Build.type(Cast->getType()), 0)};
  case CK_ToVoid:
    return {lowerDiscard(F, Cast)};
  case CK_Dependent:
    if (Cast->getType()->isVoidType())
      return {lowerDiscard(F, Cast)};
    if (Cast->isGLValue())
      return {lowerAddress(F, From), true};
    if (F.Build.type(Cast->getType())->isAggregate())
      return lowerAsUnknown(F, Cast);
    [[fallthrough]];
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_IntegralToPointer:
  case CK_FloatingCast:
  case CK_FloatingToBoolean:
  case CK_FloatingToIntegral:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
    return {lowerConversion(F, Cast)};
  default:
    return lowerAsUnknown(F, Cast);
  }
}

} // namespace cudatidy::lower
