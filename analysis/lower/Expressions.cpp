#include "analysis/lower/Expressions.h"
#include "analysis/lower/Calls.h"
#include "analysis/lower/Casts.h"
#include "analysis/lower/Dependent.h"
#include "analysis/lower/Initialization.h"
#include "analysis/lower/Operators.h"
#include "analysis/lower/Statements.h"
#include "analysis/models/DeviceBuiltins.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy::lower {

static const ir::Type *typeOf(Frame &F, const Expr *E) {
  return F.Build.type(typeOf(E, F.context()));
}

const Expr *unwrapped(const Expr *E) {
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  // A template as written leaves these conversions open.
  if (const auto *List = dyn_cast<ParenListExpr>(E))
    return List->getNumExprs() == 1 ? List->getExpr(0) : nullptr;
  if (const auto *Made = dyn_cast<CXXUnresolvedConstructExpr>(E))
    return Made->getNumArgs() == 1 ? Made->getArg(0) : nullptr;
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->getNumInits() == 1 && !E->getType().isNull() &&
                   !E->getType()->isVoidType() &&
                   (E->getType()->isScalarType() ||
                    (List->isSemanticForm() && List->isTransparent()))
               ? List->getInit(0)
               : nullptr;
  return wrappedBy(E);
}

Code lowerAsConstant(Frame &F, const Expr *E) {
  Expr::EvalResult Result;
  const ir::Type *Of = typeOf(F, E);
  if (E->isValueDependent() || !Of->isArithmetic() ||
      !E->EvaluateAsRValue(Result, F.context()) || Result.HasSideEffects)
    return nullptr;
  const std::optional<int64_t> Number = numberIn(Result.Val, *Of);
  return Number ? F.Build.constant(E, Of, *Number) : nullptr;
}

Lowered lowerAsUnknown(Frame &F, const Expr *E) {
  SmallVector<Code> Parts;
  if (!isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr, CXXNoexceptExpr,
           PseudoObjectExpr, BlockExpr>(E))
    for (const Stmt *Child : E->children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        Parts.push_back(lowerExpression(F, Part, Want::Address).Node);
  // In a template as written, one of several methods is given the object:
  //   ~Buffer() { reset(); }    // Beside `reset(size_t)`.
  if (const auto *Method = dyn_cast<UnresolvedMemberExpr>(E);
      Method && Method->isImplicitAccess() && F.Lowered.hasObject())
    Parts.push_back(F.self(E));
  const ir::Type *Of = typeOf(F, E);
  const bool IsAddress = E->isGLValue() || Of->isAggregate();
  ir::Node *Made = F.Build.unknown(E, IsAddress ? F.Build.pointerTo(Of) : Of,
                                   E->getStmtClassName(), Parts);
  Made->Flags |= isa<RecoveryExpr>(E) ? ir::IsError : 0;
  return {Made, IsAddress};
}

static Lowered lowerVariable(Frame &F, const Expr *E, const ValueDecl *Named,
                             Want Wanted) {
  Builder &Build = F.Build;
  const auto *Variable = dyn_cast<VarDecl>(Named);
  const ir::Type *Of = Build.type(Named->getType());
  if (const APValue *Held =
          Variable && Of->isArithmetic() &&
                  (Wanted != Want::Address ||
                   (Variable->hasLocalStorage() && !Variable->isUsed(false)))
              ? constantOf(Variable)
              : nullptr)
    if (const std::optional<int64_t> Number = numberIn(*Held, *Of))
      return {Build.constant(E, Of, *Number)};
  if (const Code Address = F.captured(E, Named))
    return {Address, true};
  if (const auto *Binding = dyn_cast<BindingDecl>(Named);
      Binding && Binding->getBinding())
    return {lowerAddress(F, Binding->getBinding()), true};
  if (!Variable ||
      (Variable->hasLocalStorage() && !Variable->hasAttr<CUDASharedAttr>()))
    return {Build.addressOf(E, F.local(Named)), true};
  const Code Address =
      Build.addressOf(E, F.Owner.Declarations.global(Variable));
  return {Of->isReference() ? Build.load(E, Of, Address) : Address, true};
}

static Lowered lowerName(Frame &F, const Expr *E, const ValueDecl *Named,
                         Want Wanted) {
  Builder &Build = F.Build;
  if (isa<VarDecl, BindingDecl>(Named))
    return lowerVariable(F, E, Named, Wanted);
  if (const auto *Function = dyn_cast<FunctionDecl>(Named)) {
    ir::Node *Made = Build.make(
        Op::Function, E, Build.pointerTo(Build.type(Function->getType())));
    Made->Named = F.use(Function);
    return {Made};
  }
  F.Made.AsksForPageableAccess |= models::asksForPageableAccess(Named);
  if (const auto *Constant = dyn_cast<EnumConstantDecl>(Named);
      Constant && !Named->getDeclContext()->isDependentContext())
    return {Build.constant(
        E, typeOf(F, E), Constant->getInitVal().extOrTrunc(64).getExtValue())};
  if (isa<EnumConstantDecl, NonTypeTemplateParmDecl>(Named))
    return {Build.symbol(E, typeOf(F, E), Named->getName())};
  return lowerAsUnknown(F, E);
}

static Lowered lowerMember(Frame &F, const MemberExpr *Member, Want Wanted) {
  const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
  if (!Field)
    return isa<CXXMethodDecl>(Member->getMemberDecl())
               ? lowerAsUnknown(F, Member)
               : lowerName(F, Member, Member->getMemberDecl(), Wanted);
  F.Made.AsksForPageableAccess |= models::asksForPageableAccess(Field);
  const ir::Field *Part = F.Owner.Types.field(Field);
  const Code Address =
      F.Build.member(Member,
                     Member->isArrow() ? lowerValue(F, Member->getBase())
                                       : lowerAddress(F, Member->getBase()),
                     Part);
  return {Part->Of->isReference() ? F.Build.load(Member, Part->Of, Address)
                                  : Address,
          true};
}

static Lowered lowerSubscript(Frame &F, const ArraySubscriptExpr *Element) {
  const Expr *Base = Element->getLHS(), *Index = Element->getRHS();
  if (isPointer(typeOf(Index, F.context())))
    std::swap(Base, Index);
  const Code Pointer = lowerValue(F, Base);
  ir::Node *Made = F.Build.offset(Element, Pointer, lowerValue(F, Index),
                                  typeOf(F, Element));
  if (const ir::Type *Whole = typeOf(F, Base->IgnoreImpCasts());
      Whole->Is == ir::Type::Array)
    Made->Source = Whole;
  return {Made, true};
}

/// `a ?: b` evaluates `a` once, and names it twice.
static Lowered lowerShortChoice(Frame &F,
                                const BinaryConditionalOperator *Choice) {
  const Expr *Common = Choice->getCommon();
  return {F.withAlias(
      Choice, typeOf(Common, F.context()), lowerAddress(F, Common),
      [&](Code Address) {
        F.Substitutes[Choice->getOpaqueValue()] = Address;
        const Code Parts[] = {lowerCondition(F, Choice->getCond()),
                              lowerValue(F, Choice->getTrueExpr()),
                              lowerValue(F, Choice->getFalseExpr())};
        return F.Build.make(Op::Select, Choice, typeOf(F, Choice), Parts);
      })};
}

// Where only the value is wanted, each arm is loaded by itself. The addresses
// of two objects are harder to join than two numbers.
static Lowered lowerChoice(Frame &F, const ConditionalOperator *Choice,
                           Want Wanted) {
  const ir::Type *Of = typeOf(F, Choice);
  const bool AsAddress =
      Of->isAggregate() || (Wanted == Want::Address && Choice->isGLValue());
  auto Arm = [&](bool Side) {
    const Expr *E = Side ? Choice->getTrueExpr() : Choice->getFalseExpr();
    return AsAddress ? lowerAddress(F, E) : lowerValue(F, E);
  };
  const Code Condition = lowerCondition(F, Choice->getCond());
  if (const std::optional<bool> Holds = truthOf(Condition))
    return {Arm(*Holds), AsAddress};
  return {F.Build.make(Op::Select, Choice,
                       AsAddress ? F.Build.pointerTo(Of) : Of,
                       {Condition, Arm(true), Arm(false)}),
          AsAddress};
}

static Code lowerString(Frame &F, const StringLiteral *Literal) {
  constexpr size_t ShownBytes = 32;
  ir::Node *Made =
      F.Build.make(Op::String, Literal, F.Build.pointerTo(typeOf(F, Literal)));
  Made->Number = int64_t(llvm::xxh3_64bits(Literal->getBytes()));
  Made->Text = F.Owner.keep(Literal->getBytes().take_front(ShownBytes));
  return Made;
}

/// An expression with no operand that is evaluated, else null.
static Code lowerLeaf(Frame &F, const Expr *E) {
  Builder &Build = F.Build;
  switch (E->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return Build.constant(
        E, typeOf(F, E),
        int64_t(cast<IntegerLiteral>(E)->getValue().getLimitedValue()));
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return Build.constant(E, typeOf(F, E), 0);
  case Stmt::InitListExprClass:
    // `int{}`. An aggregate is built elsewhere, and a template's list is void.
    return cast<InitListExpr>(E)->getNumInits() == 0 &&
                   !E->getType()->isVoidType()
               ? Build.constant(E, typeOf(F, E), 0)
               : nullptr;
  case Stmt::CXXThisExprClass:
    return F.self(E);
  case Stmt::FloatingLiteralClass:
  case Stmt::CharacterLiteralClass:
  case Stmt::CXXBoolLiteralExprClass:
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::TypeTraitExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::SizeOfPackExprClass:
  case Stmt::SourceLocExprClass:
  case Stmt::CXXNoexceptExprClass:
  case Stmt::ConceptSpecializationExprClass:
  case Stmt::RequiresExprClass:
  case Stmt::DependentScopeDeclRefExprClass:
    if (const Code Folded = lowerAsConstant(F, E))
      return Folded;
    return Build.symbol(E, typeOf(F, E), F.Owner.program().textOf(E),
                        isa<UnaryExprOrTypeTraitExpr>(E) ? 1 : INT64_MIN);
  case Stmt::ConstantExprClass:
    return lowerAsConstant(F, E);
  default:
    break;
  }
  const auto Named = models::coordinateNamedBy(E);
  return Named ? lowerCoordinate(F, E, Named->Of, Named->Axis) : nullptr;
}

static Lowered lowerThrow(Frame &F, const CXXThrowExpr *Throw) {
  const Expr *Thrown = Throw->getSubExpr();
  return {F.Build.make(
      Op::Throw, Throw, Thrown ? typeOf(F, Thrown) : F.Build.Void,
      Thrown ? lowerExpression(F, Thrown, Want::Value).Node : nullptr)};
}

Lowered lowerExpression(Frame &F, const Expr *E, Want Wanted) {
  Nested Level(F);
  if (const Code Rest = Level.cutOff(E))
    return {Rest};
  if (const Code Address = F.Substitutes.lookup(E))
    return {Address, true};
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return lowerName(F, E, Name->getDecl(), Wanted);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(F, Cast, Wanted);
  if (buildsObject(F, E))
    return {F.inTemporary(E, E->getType(),
                          [&](Code Address) {
                            return lowerInitializer(F, Address, E->getType(),
                                                    E);
                          }),
            true};
  if (const Code Leaf = lowerLeaf(F, E))
    return {Leaf};
  if (const Expr *Inner = unwrapped(E))
    return lowerExpression(F, Inner, Wanted);
  if (const std::optional<Binary> Two = asBinary(E))
    return lowerBinary(F, E, *Two, Wanted);
  if (const std::optional<Unary> One = asUnary(E))
    return lowerUnary(F, E, *One, Wanted);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return lowerMember(F, Member, Wanted);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return lowerSubscript(F, Element);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return lowerCall(F, Call, nullptr);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return {lowerOpaqueConstruction(F, Construct)};
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
    F.SawExtendedTemporary |=
        Temporary->getStorageDuration() != SD_FullExpression;
    // A scalar is put into a temporary only once its address is wanted.
    return {lowerValue(F, Temporary->getSubExpr()),
            typeOf(F, E)->isAggregate()};
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return lowerChoice(F, Choice, Wanted);
  if (const auto *Choice = dyn_cast<BinaryConditionalOperator>(E);
      Choice && typeOf(F, E)->isScalar())
    return lowerShortChoice(F, Choice);
  if (const auto *Literal = dyn_cast<StringLiteral>(E))
    return {lowerString(F, Literal), true};
  if (const auto *Named = dyn_cast<PredefinedExpr>(E);
      Named && Named->getFunctionName())
    return {lowerString(F, Named->getFunctionName()), true};
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return {lowerNew(F, New)};
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    return {lowerDelete(F, Delete)};
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(E))
    return lowerThrow(F, Throw);
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return {lowerValuedBlock(F, Block)};
  return lowerAsUnknown(F, E);
}

Code lowerValue(Frame &F, const Expr *E) {
  const Lowered Made = lowerExpression(F, E, Want::Value);
  if (!Made.IsAddress)
    return Made.Node;
  const ir::Type *Of = typeOf(F, E);
  if (Of->isAggregate() || Of->Is == ir::Type::Code || Of->Is == ir::Type::Void)
    return Made.Node;
  return F.Build.load(E->IgnoreParens(), Of, Made.Node);
}

Code lowerAddress(Frame &F, const Expr *E) {
  const Lowered Made = lowerExpression(F, E, Want::Address);
  const QualType Type = typeOf(E, F.context());
  const ir::Type *Of = F.Build.type(Type);
  if (Made.IsAddress || Of->isAggregate() || Of->Is == ir::Type::Code)
    return Made.Node;
  return F.inTemporary(E, Type, [&](Code Address) {
    return F.Build.store(E, Of, Address, Made.Node, ir::Initializes);
  });
}

Code lowerEffects(Frame &F, const Expr *E) {
  return lowerExpression(F, E, Want::Effects).Node;
}

Code lowerCondition(Frame &F, const Expr *E) {
  const Code Value = lowerValue(F, E);
  return Value->Is == Op::Convert && Value->Of->Is == ir::Type::Bool &&
                 Value->Source->Is != ir::Type::Float
             ? (*Value)[0]
             : Value;
}

} // namespace cudatidy::lower
