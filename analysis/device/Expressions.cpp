// Evaluates expressions. One that names an object, and any array or record,
// gives an address.

#include "analysis/device/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy::device {

/// Temporaries are never destroyed here, and a template as written may leave
/// its conversions open.
static const Expr *unwrapped(const Expr *E) {
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *List = dyn_cast<ParenListExpr>(E))
    return List->getNumExprs() == 1 ? List->getExpr(0) : nullptr;
  if (const auto *Made = dyn_cast<CXXUnresolvedConstructExpr>(E))
    return Made->getNumArgs() == 1 ? Made->getArg(0) : nullptr;
  return wrappedBy(E);
}

Value Interpreter::value(const Expr *E) {
  if (const Expr *Inner = unwrapped(E))
    return value(Inner);
  if (!isPlace(E) || isAggregate(typeOf(E)) || E->getType()->isFunctionType())
    return evaluate(E);
  // The addresses of two different objects could not be merged.
  if (const auto *Choice =
          dyn_cast<ConditionalOperator>(E->IgnoreParenNoopCasts(Context)))
    return evaluateChoice(Choice, false);
  Value Loaded = load(evaluate(E), typeOf(E), E);
  SawVarying |= !Loaded.isUniform();
  return Loaded;
}

Value Interpreter::address(const Expr *E) {
  if (const Expr *Inner = unwrapped(E))
    return address(Inner);
  if (isPlace(E) || isAggregate(typeOf(E)))
    return evaluate(E);
  const Value Temporary = newLocal(typeOf(E));
  poke(Temporary, typeOf(E), evaluate(E));
  return Temporary;
}

Condition Interpreter::test(const Expr *E) {
  if (const Expr *Inner = unwrapped(E))
    return test(Inner);
  if (!proceed())
    return {};
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (const std::optional<Binary> Two = asBinary(E)) {
    if (BinaryOperator::isLogicalOp(Two->Operator))
      return testLogical(E, *Two);
    if (BinaryOperator::isComparisonOp(Two->Operator)) {
      const Value Left = value(Two->Left);
      return compareValues(Two->Operator, Left, value(Two->Right),
                           typeOf(Two->Left));
    }
  }
  if (const std::optional<Unary> One = asUnary(E);
      One && One->Operator == UO_LNot)
    return !test(One->Operand);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    if (llvm::is_contained(
            {CK_IntegralToBoolean, CK_PointerToBoolean, CK_FloatingToBoolean},
            Cast->getCastKind()))
      return test(Cast->getSubExpr());
  return compareValues(BO_NE, value(E), Value::known(0), typeOf(E));
}

Value Interpreter::evaluate(const Expr *E) {
  if (!proceed() || !Now.isAlive())
    return Value::vague();
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (const Expr *Inner = unwrapped(E))
    return isPlace(E) ? address(Inner) : value(Inner);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return evaluateName(Name->getDecl());
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  Value Made = evaluateAny(E);
  charge(Made);
  return Made;
}

Value Interpreter::evaluateAny(const Expr *E) {
  if (const std::optional<Binary> Two = asBinary(E))
    return evaluateBinary(E, *Two);
  if (const std::optional<Unary> One = asUnary(E))
    return evaluateUnary(E, *One);
  if (const auto *Literal = dyn_cast<IntegerLiteral>(E))
    return Value::known(int64_t(Literal->getValue().getLimitedValue()));
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return evaluateElement(Element);
  if (const std::optional<api::Coordinate> Named = api::coordinateNamedBy(E))
    return coordinate(Named->Of, Named->Axis);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return evaluateMember(Member);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return evaluateChoice(Choice, isPlace(E));
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return address(Temporary->getSubExpr());
  if (isa<CXXThisExpr>(E))
    return Current->This;
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return evaluateNew(New);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
      Construct && !isAggregate(E->getType()))
    return construct(Construct, Value::vague());
  if (isa<CXXConstructExpr, InitListExpr, LambdaExpr, CXXParenListInitExpr>(
          E)) {
    const Value Made = newLocal(E->getType());
    initialize(Made, E->getType(), E);
    return isAggregate(E->getType()) ? Made : peek(Made, E->getType());
  }
  return evaluateUnknown(E);
}

/// A literal or the like; else whatever is not followed.
Value Interpreter::evaluateUnknown(const Expr *E) {
  if (const auto *Literal = dyn_cast<FloatingLiteral>(E))
    return Value::known(bitsOf(Literal->getValueAsApproximateDouble(),
                               numberType(Context, E->getType())));
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, CXXScalarValueInitExpr,
          ImplicitValueInitExpr>(E))
    return resultOf(E, Value::known(0));
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    execute(Block->getSubStmt());
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(E);
      Member && !Member->isImplicitAccess())
    evaluate(Member->getBase());
  if (isa<RecoveryExpr>(E))
    LacksCode = true;
  else if (isa<DependentScopeDeclRefExpr, UnaryExprOrTypeTraitExpr>(E) &&
           E->isValueDependent())
    return Value::symbol(mix(llvm::xxh3_64bits(Code.textOf(E)), 0));
  else if (Expr::EvalResult Folded; !E->isValueDependent() && E->isPRValue() &&
                                    E->EvaluateAsInt(Folded, Context))
    return Value::known(Folded.Val.getInt().extOrTrunc(64).getExtValue());
  return Value::vague();
}

std::optional<Value> Interpreter::constantOf(const VarDecl *Variable) const {
  const QualType Type = Variable->getType();
  const Expr *Init = Variable->getAnyInitializer(Variable);
  if (!Init || Init->isValueDependent() || !Type.isConstQualified() ||
      Type.isVolatileQualified() || !Type->isScalarType() ||
      isa<ParmVarDecl>(Variable))
    return std::nullopt;
  const APValue *Folded = Variable->evaluateValue();
  if (Folded && Folded->isInt())
    return Value::known(Folded->getInt().extOrTrunc(64).getExtValue());
  if (Folded && Folded->isFloat() && Context.getTypeSize(Type) <= 64)
    return Value::known(bitsOf(Folded->getFloat().convertToDouble(),
                               numberType(Context, Type)));
  return std::nullopt;
}

Value Interpreter::evaluateName(const ValueDecl *Named) {
  if (const auto Entry = Current->Addresses.find(Named);
      Entry != Current->Addresses.end())
    return Entry->second;
  if (const auto *Constant = dyn_cast<EnumConstantDecl>(Named))
    return Named->getDeclContext()->isDependentContext()
               ? Value::symbol(symbolFor(Named))
               : Value::known(
                     Constant->getInitVal().extOrTrunc(64).getExtValue());
  if (const auto *Function = dyn_cast<FunctionDecl>(Named)) {
    Functions[symbolFor(Function)] = Function;
    return Value::known(int64_t(symbolFor(Function)));
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(Named))
    return Binding->getBinding() ? address(Binding->getBinding())
                                 : Value::vague();
  if (isa<NonTypeTemplateParmDecl>(Named))
    return Value::symbol(symbolFor(Named));
  const auto *Variable = dyn_cast<VarDecl>(Named);
  if (!Variable)
    return Value::vague();
  const std::optional<Value> Constant = constantOf(Variable);
  if (!Constant &&
      (Variable->hasGlobalStorage() || Variable->hasAttr<CUDASharedAttr>()))
    return staticAddress(Variable);
  // A constant, or a variable whose declaration was not executed.
  const Value Temporary = newLocal(Variable->getType());
  if (Constant)
    poke(Temporary, Variable->getType(), *Constant);
  return Temporary;
}

Value Interpreter::evaluateElement(const ArraySubscriptExpr *Element) {
  const Expr *Base = Element->getLHS(), *Subscript = Element->getRHS();
  if (Subscript->getType()->isPointerType())
    std::swap(Base, Subscript);
  const Value Pointer = value(Base), Index = value(Subscript);
  if (Given.IsBlockGuessed && Pointer.Region > 0 && !Index.isUniform())
    if (const ConstantArrayType *Row =
            Context.getAsConstantArrayType(Base->IgnoreImpCasts()->getType())) {
      const Term Last = Index.Terms[Threads - 1];
      Result.Misfits |= Last.isKnown() && Last.Number >= Row->getSExtSize() &&
                        Now.Running[Threads - 1] != Never;
    }
  return offset(Pointer, typeOf(Base), Index);
}

Value Interpreter::memberAddress(const Value &Object, const FieldDecl *Field) {
  if (Field->isBitField())
    return Value::vague(Object.Region);
  return advance(Object, offsetOf(Field));
}

Value Interpreter::evaluateMember(const MemberExpr *Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
  if (!Field)
    return evaluateName(Member->getMemberDecl());
  const Expr *Base = Member->getBase();
  const Value Address =
      memberAddress(Member->isArrow() ? value(Base) : address(Base), Field);
  if (Field->getType()->isReferenceType())
    return peek(Address, Field->getType());
  return isPlace(Member) || isAggregate(Member->getType())
             ? Address
             : peek(Address, Member->getType());
}

static int64_t baseOffset(const CastExpr *Cast, QualType Derived) {
  if (Derived->isPointerType())
    Derived = Derived->getPointeeType();
  if (!isRecord(Derived))
    return 0;
  const CXXRecordDecl *Class = Derived->getAsCXXRecordDecl();
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Step : Cast->path()) {
    const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    Offset += offsetOf(Base, std::exchange(Class, Base));
  }
  return Offset;
}

Value Interpreter::evaluateCast(const CastExpr *Cast) {
  const Expr *From = Cast->getSubExpr();
  auto Same = [&] { return isPlace(Cast) ? address(From) : value(From); };
  switch (Cast->getCastKind()) {
  case CK_IntegralCast:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast: {
    const Value Exact = value(From);
    const NumberType Source = numberType(Context, From->getType());
    const NumberType Target = numberType(Context, Cast->getType());
    Value Converted = convert(Exact, Source, Target);
    if (Target.Bits < 64 || Target.IsFloat)
      charge(Converted);
    return Source.IsFloat
               ? Converted
               : noteOverflow(From, std::move(Converted), Exact, Target);
  }
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingToBoolean:
    return valueOf(Facts, test(From));
  case CK_PointerToIntegral: {
    const Value Pointer = value(From);
    escape(Pointer, Pointer.isLocal());
    return convert(numberOf(Pointer), {}, numberType(Context, Cast->getType()));
  }
  case CK_IntegralToPointer: {
    const Value Number = value(From);
    return Number.isKnown() ? Number : Value::vague();
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return advance(Same(), baseOffset(Cast, From->getType()));
  case CK_BaseToDerived:
    return advance(Same(), -baseOffset(Cast, Cast->getType()));
  case CK_ToVoid:
    evaluate(From);
    return {};
  default:
    return Same();
  }
}

Value Interpreter::evaluateChoice(const AbstractConditionalOperator *Choice,
                                  bool AsPlace) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(Choice)) {
    evaluate(Short->getCommon());
    return Value::vague();
  }
  const QualType Type = AsPlace ? Context.VoidPtrTy : Choice->getType();
  const Value Chosen = newLocal(Type);
  auto Take = [&](const Expr *Arm) {
    if (AsPlace)
      poke(Chosen, Type, address(Arm));
    else if (isAggregate(Type))
      initialize(Chosen, Type, Arm);
    else
      poke(Chosen, Type, value(Arm));
  };
  branch(
      test(Choice->getCond()), Choice, [&] { Take(Choice->getTrueExpr()); },
      [&] { Take(Choice->getFalseExpr()); });
  return isAggregate(Type) ? Chosen : peek(Chosen, Type);
}

} // namespace cudatidy::device
