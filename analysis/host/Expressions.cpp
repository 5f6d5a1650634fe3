// The part of the interpreter that evaluates names, casts and choices, and
// hands other expressions on.

#include "analysis/host/Interpreter.h"
#include "analysis/host/Merge.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

Value Interpreter::load(Path &P, Value Place, const Expr *E) {
  Cuda.access(P, Place, false, E);
  if (E->getType().isVolatileQualified() && !E->getType()->isPointerType())
    return R.unknown();
  const Value Held = Mem.read(P, Place);
  return E->getType()->isBooleanType() ? T.truthOf(Held) : Held;
}

void Interpreter::assign(Path &P, Value Place, Value V, const Stmt *Node) {
  if (!P.Unread.empty())
    Cuda.Results.store(P, Place, V, Node);
  Mem.write(P, Place, V, Node);
}

void Interpreter::value(const Expr *E, Paths &All) {
  if (evaluate(E, All) == Form::Address && !isAggregate(E->getType()) &&
      !E->getType()->isFunctionType())
    for (Path &P : All)
      P.push(load(P, P.pop(), E));
}

void Interpreter::address(const Expr *E, Paths &All) {
  // In a template as written, a list in parentheses has no type at all.
  const QualType Type = E->getType();
  if (evaluate(E, All) == Form::Address || isAggregate(Type) ||
      (!Type.isNull() && Type->isFunctionType()))
    return;
  const Value Spilled = temporary(E, {});
  for (Path &P : All) {
    Mem.write(P, Spilled, P.pop());
    P.push(Spilled);
  }
}

void Interpreter::discard(const Expr *E, Paths &All) {
  evaluate(E, All);
  for (Path &P : All)
    P.MayHaveLeaked |= P.pop()->object() && !E->isGLValue();
}

void Interpreter::fullValue(const Expr *E, Paths &All) {
  inScope(E, All, [&] { value(E, All); });
}

/// The field in which the running lambda keeps \p Variable, or `this` for null.
static const FieldDecl *captureOf(const FunctionDecl *Function,
                                  const ValueDecl *Variable) {
  if (!isLambdaCallOperator(Function))
    return nullptr;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *This = nullptr;
  cast<CXXMethodDecl>(Function)->getParent()->getCaptureFields(Fields, This);
  return Variable ? Fields.lookup(Variable) : This;
}

Value Interpreter::addressOf(Path &P, const ValueDecl *Named) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
  const Frame &Running = R.frame();
  bool IsIndirect = !Named || Named->getType()->isReferenceType();
  Value Place = Named ? Running.Objects.lookup(Named) : nullptr;
  if (Place) {
    IsIndirect |= isa<ParmVarDecl>(Named) && isAggregate(Named->getType());
  } else if (Variable && Variable->hasGlobalStorage()) {
    Place = R.global(Variable);
  } else if (const FieldDecl *Field = captureOf(Running.Function, Named);
             Field && Running.This) {
    Place = T.member(Mem.read(P, Running.This), Field);
    IsIndirect = Named ? Field->getType()->isReferenceType()
                       : Field->getType()->isPointerType();
  } else if (!Named && Running.This) {
    Place = Running.This;
  } else {
    // A caught exception, or a declaration that a jump went past.
    const Value Made = objectFor(Named, Storage::Local, {});
    Made->object()->Variable = Variable;
    if (P.Memory.under(Made).empty())
      Mem.resetBuffer(P, Made, R.Start);
    Place = Made;
  }
  return IsIndirect ? Mem.read(P, Place) : Place;
}

Interpreter::Form Interpreter::evaluateName(const DeclRefExpr *Name,
                                            Paths &All) {
  const ValueDecl *Named = Name->getDecl();
  if (const auto *Function = dyn_cast<FunctionDecl>(Named)) {
    pushAll(All, T.function(Function));
    return Form::Value;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(Named);
      Binding && Binding->getBinding() && !Binding->getHoldingVar() &&
      !Name->refersToEnclosingVariableOrCapture())
    return evaluate(Binding->getBinding(), All);
  const auto *Variable = dyn_cast<VarDecl>(Named);
  Expr::EvalResult Constant;
  if (!R.frame().Objects.contains(Named) && !Name->isValueDependent() &&
      Name->getType()->isIntegralOrEnumerationType() &&
      (!Variable || Variable->getType().isConstQualified()) &&
      Name->EvaluateAsInt(Constant, R.Unit.Context) &&
      Constant.Val.getInt().getBitWidth() <= 64) {
    pushAll(All, T.integer(Constant.Val.getInt().getExtValue()));
    return Form::Value;
  }
  if (!Variable && !isa<BindingDecl>(Named)) {
    // A parameter of a template that was never instantiated.
    pushAll(All, T.initial(T.member(R.Start, Named), R.Start));
    return Form::Value;
  }
  for (Path &P : All)
    P.push(addressOf(P, Named));
  return Form::Address;
}

Interpreter::Form Interpreter::evaluateMember(const MemberExpr *Member,
                                              Paths &All) {
  const ValueDecl *Named = Member->getMemberDecl();
  if (Member->isArrow())
    value(Member->getBase(), All);
  else
    address(Member->getBase(), All);
  const auto *Field = dyn_cast<FieldDecl>(Named);
  for (Path &P : All) {
    const Value Base = P.pop();
    if (!Field) {
      P.push(isa<VarDecl>(Named) ? addressOf(P, Named) : R.unknown());
      continue;
    }
    // A later test for null, as in a defensive macro, has only one outcome.
    if (Member->isArrow() && Base->isInput() && !P.Known.truth(Base))
      P.Known.assume(Base, true);
    // What one member of a union is given, another may release.
    if (Field->getParent()->isUnion() && Base->object())
      P.record(Base->Root).Owner = Base->object()->Lives < Storage::Acquired
                                       ? Ownership::HandedOn
                                       : Ownership::Lent;
    const Value Place = T.member(Base, Field);
    P.push(Field->getType()->isReferenceType() ? Mem.read(P, Place) : Place);
  }
  return Form::Address;
}

Interpreter::Form Interpreter::evaluateCast(const CastExpr *Cast, Paths &All) {
  const Expr *Operand = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_NoOp:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
  case CK_Dynamic:
  case CK_LValueBitCast:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return evaluate(Operand, All);
  case CK_ArrayToPointerDecay:
    evaluate(Operand, All);
    return Form::Value;
  case CK_ToVoid:
    // `(void)status` is as good as a look at it.
    if (const Expr *Inner = Operand->IgnoreParenImpCasts();
        isa<DeclRefExpr>(Inner))
      value(Inner, All);
    else
      evaluate(Operand, All);
    for (Path &P : All) {
      P.MayHaveLeaked |= P.Stack.back()->object() != nullptr;
      Cuda.Results.read(P, P.pop());
      P.push(R.Start);
    }
    return Form::Value;
  default:
    value(Operand, All);
    for (Path &P : All)
      P.push(convert(P.pop(), Operand->getType(), Cast->getType()));
    return Form::Value;
  }
}

Interpreter::Form
Interpreter::evaluateChoice(const AbstractConditionalOperator *Choice,
                            Paths &All) {
  const auto *Short = dyn_cast<BinaryConditionalOperator>(Choice);
  value(Short ? Short->getCommon() : Choice->getCond(), All);
  if (Short)
    for (Path &P : All)
      P.push(P.Stack.back());
  Paths Others = split(All);
  if (Short)
    popAll(Others);
  const bool AsValue = Short || !Choice->isGLValue();
  for (auto [Arm, Side] : {std::pair(Choice->getTrueExpr(), &All),
                           std::pair(Choice->getFalseExpr(), &Others)})
    if (!Short || Side == &Others)
      AsValue ? value(Arm, *Side) : address(Arm, *Side);
  append(All, Others);
  merge(All, R, Mem);
  return AsValue ? Form::Value : Form::Address;
}

/// What is not understood may do anything with its parts.
Interpreter::Form Interpreter::evaluateUnknown(const Expr *E, Paths &All) {
  for (const Stmt *Child : E->children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child)) {
      evaluate(Part, All);
      for (Path &P : All) {
        const Value Given = P.pop();
        Mem.forEachReachable(P, Given,
                             [&](Value Each) { Cuda.Results.read(P, Each); });
        Mem.surrender(P, Given);
      }
    }
  pushAll(All, T.symbol());
  return E->isGLValue() ? Form::Address : Form::Value;
}

std::optional<Interpreter::Form> Interpreter::evaluateLeaf(const Expr *E,
                                                           Paths &All) {
  Expr::EvalResult Constant;
  if (const auto *Text = dyn_cast<StringLiteral>(E)) {
    Value &Address = Strings[Text->getBytes()];
    pushAll(All, Address ? Address : Address = T.symbol(1));
    return Form::Address;
  }
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, CXXScalarValueInitExpr>(E) ||
      (isa<ImplicitValueInitExpr>(E) && !isAggregate(E->getType()))) {
    pushAll(All, T.integer(0));
  } else if (const auto *Real = dyn_cast<FloatingLiteral>(E)) {
    llvm::APSInt Whole(64, false);
    bool IsExact = false;
    Real->getValue().convertToInteger(Whole, llvm::APFloat::rmTowardZero,
                                      &IsExact);
    pushAll(All, IsExact ? T.integer(Whole.getExtValue())
                         : T.apply(Operator::Real,
                                   T.integer(llvm::bit_cast<int64_t>(
                                       Real->getValueAsApproximateDouble())),
                                   R.Start));
  } else if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr,
                 UnaryExprOrTypeTraitExpr, TypeTraitExpr, OffsetOfExpr,
                 SizeOfPackExpr, CXXNoexceptExpr, ConstantExpr>(E) &&
             !E->isValueDependent() &&
             E->EvaluateAsInt(Constant, R.Unit.Context) &&
             Constant.Val.getInt().getBitWidth() <= 64) {
    pushAll(All, T.integer(Constant.Val.getInt().getExtValue()));
  } else if (isa<UnaryExprOrTypeTraitExpr, PredefinedExpr, CXXTypeidExpr,
                 OverloadExpr, DependentScopeDeclRefExpr, OpaqueValueExpr,
                 PseudoObjectExpr>(E) &&
             !isa<UnresolvedMemberExpr>(E)) {
    pushAll(All, T.symbol(isa<UnaryExprOrTypeTraitExpr>(E) ? 1 : Lowest));
  } else {
    return std::nullopt;
  }
  return Form::Value;
}

const Expr *unwrapped(const Expr *E) {
  const auto *List = dyn_cast<InitListExpr>(E);
  return List && List->getNumInits() == 1 && !isAggregate(E->getType()) &&
                 !E->getType()->isVoidType()
             ? List->getInit(0)
             : wrappedBy(E);
}

Interpreter::Form Interpreter::evaluate(const Expr *E, Paths &All) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (All.empty() || !step(All))
    return Form::Value;
  if (const auto Known = Substitutes.find(E); Known != Substitutes.end()) {
    for (Path &P : All)
      P.push(Mem.read(P, Known->second));
    return Form::Address;
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return evaluateName(Name, All);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast, All);
  if (const std::optional<Form> Leaf = evaluateLeaf(E, All))
    return *Leaf;
  if (const Expr *Inner = unwrapped(E))
    return evaluate(Inner, All);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(Binary->getOpcode(), E, Binary->getLHS(),
                          Binary->getRHS(), All);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(Unary->getOpcode(), E, Unary->getSubExpr(), All);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return evaluateMember(Member, All);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return evaluateSubscript(Element->getBase(), Element->getIdx(), All);
  if (const auto *Materialized = dyn_cast<MaterializeTemporaryExpr>(E)) {
    if (Materialized->getStorageDuration() == SD_FullExpression) {
      address(Materialized->getSubExpr(), All);
      return Form::Address;
    }
    // It lives as long as some reference, and is never seen to end.
    const Value Place = objectFor(E, Storage::Temporary, {});
    initialize(Place, E->getType(), Materialized->getSubExpr(), All);
    for (Path &P : All)
      if (E->getType().isDestructedType())
        Mem.expose(P, Place);
    pushAll(All, Place);
    return Form::Address;
  }
  if (isAggregate(E->getType()) && isBuiltInPlace(E)) {
    const Value Place = temporary(E, E->getType());
    initialize(Place, E->getType(), E, All);
    markAlive(Place, E->getType(), All);
    pushAll(All, Place);
    return Form::Address;
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(Call, All);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return evaluateChoice(Choice, All);
  if (isa<CXXThisExpr>(E)) {
    for (Path &P : All)
      P.push(addressOf(P, nullptr));
  } else if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
    evaluateNew(New, All);
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E)) {
    value(Delete->getArgument(), All);
    deleteObject(Delete->getDestroyedType(), Delete->isArrayForm(), E, All);
    pushAll(All, R.Start);
  } else if (const auto *Throw = dyn_cast<CXXThrowExpr>(E)) {
    evaluateUnknown(E, All);
    for (Path &P : All) {
      P.Stack.resize(R.Base);
      P.Failing = true;
    }
    const Expr *Thrown = Throw->getSubExpr();
    jump(Jump::Throw, E, All, nullptr, Thrown ? Thrown->getType() : QualType());
  } else if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    const bool GivesValue =
        isa_and_nonnull<Expr>(Block->getSubStmt()->body_back());
    aboveOperands(All, false,
                  [&] { executeBlock(Block->getSubStmt(), All, GivesValue); });
    if (!GivesValue)
      pushAll(All, R.Start);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    const Value Place = temporary(E, {});
    initializeClosure(Place, Lambda, All);
    pushAll(All, Place);
  } else {
    return evaluateUnknown(E, All);
  }
  return Form::Value;
}

} // namespace cudatidy::host
