// Answers questions on types that Clang answers only for complete, valid ones.

#include "analysis/device/Types.h"
#include "analysis/api/DeviceBuiltins.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"

namespace cudatidy::device {

static bool hasLayout(const RecordDecl *Record) {
  Record = Record ? Record->getDefinition() : nullptr;
  return Record && Record->isCompleteDefinition() && !Record->isInvalidDecl() &&
         !Record->isDependentType();
}

int64_t sizeOf(const ASTContext &Context, QualType Type) {
  // Rows of unknown length are laid so far apart that they do not meet.
  constexpr int64_t ScalarStandIn = 4, LengthStandIn = 4096;
  if (Type->isReferenceType() || Type->isPointerType())
    return int64_t(Context.getTypeSize(Context.VoidPtrTy) / CHAR_BIT);
  if (hasSize(Type))
    return std::max<int64_t>(Context.getTypeSize(Type) / CHAR_BIT, 1);
  if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
    return std::clamp<int64_t>(Fixed ? Fixed->getSExtSize() : LengthStandIn, 1,
                               INT32_MAX) *
           std::min<int64_t>(sizeOf(Context, Array->getElementType()),
                             INT32_MAX);
  }
  return Type->isVoidType() ? 1 : ScalarStandIn;
}

int64_t offsetOf(const FieldDecl *Field) {
  constexpr int64_t FieldStandIn = 1 << 16;
  if (!hasLayout(Field->getParent()))
    return Field->getFieldIndex() * FieldStandIn;
  const ASTContext &Context = Field->getASTContext();
  return int64_t(Context.getFieldOffset(Field) / Context.getCharWidth());
}

int64_t offsetOf(const CXXRecordDecl *Base, const CXXRecordDecl *Derived) {
  if (!hasLayout(Base) || !hasLayout(Derived))
    return 0;
  const ASTRecordLayout &Layout =
      Derived->getASTContext().getASTRecordLayout(Derived);
  for (const CXXBaseSpecifier &Direct : Derived->bases())
    if (!Direct.isVirtual() &&
        declaresSameEntity(Direct.getType()->getAsCXXRecordDecl(), Base))
      return Layout.getBaseClassOffset(Base).getQuantity();
  return 0;
}

NumberType numberType(const ASTContext &Context, QualType Type) {
  if (!hasSize(Type) || !(Type->isArithmeticType() || Type->isEnumeralType()))
    return {};
  return {unsigned(std::min<uint64_t>(Context.getTypeSize(Type), 64)),
          Type->isSignedIntegerOrEnumerationType(), Type->isFloatingType()};
}

bool isRecord(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  return hasLayout(Record) && !api::isHandleClass(Record);
}

static bool addLeaves(const ASTContext &Context, QualType Type, int64_t Offset,
                      SmallVectorImpl<Leaf> &Leaves) {
  constexpr size_t MostLeaves = 64;
  if (Type->isArrayType()) {
    const ConstantArrayType *Array = Context.getAsConstantArrayType(Type);
    if (!Array || Array->getZExtSize() > MostLeaves)
      return false;
    const QualType Element = Array->getElementType();
    return llvm::all_of(llvm::seq(Array->getSExtSize()), [&](int64_t I) {
      return addLeaves(Context, Element, Offset + I * sizeOf(Context, Element),
                       Leaves);
    });
  }
  if (!isRecord(Type)) {
    Leaves.push_back({Offset, Type});
    return Leaves.size() <= MostLeaves;
  }
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl())
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!addLeaves(Context, Base.getType(),
                     Offset +
                         offsetOf(Base.getType()->getAsCXXRecordDecl(), Class),
                     Leaves))
        return false;
  return llvm::all_of(Type->getAsRecordDecl()->fields(),
                      [&](const FieldDecl *Field) {
                        return !Field->isBitField() &&
                               addLeaves(Context, Field->getType(),
                                         Offset + offsetOf(Field), Leaves);
                      });
}

std::optional<SmallVector<Leaf>> leavesOf(const ASTContext &Context,
                                          QualType Type) {
  SmallVector<Leaf> Leaves;
  if (!addLeaves(Context, Type, 0, Leaves))
    return std::nullopt;
  return Leaves;
}

static const CXXOperatorCallExpr *asDependentOperator(const Expr *E) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
  return Call && !Call->getDirectCallee() && Call->isTypeDependent() ? Call
                                                                     : nullptr;
}

std::optional<Binary> asBinary(const Expr *E) {
  if (const auto *Plain = dyn_cast<BinaryOperator>(E))
    return Binary{Plain->getOpcode(), Plain->getLHS(), Plain->getRHS()};
  const CXXOperatorCallExpr *Call = asDependentOperator(E);
  if (!Call || !Call->isInfixBinaryOp() || asUnary(E))
    return std::nullopt;
  return Binary{BinaryOperator::getOverloadedOpcode(Call->getOperator()),
                Call->getArg(0), Call->getArg(1)};
}

std::optional<Unary> asUnary(const Expr *E) {
  if (const auto *Plain = dyn_cast<UnaryOperator>(E))
    return Unary{Plain->getOpcode(), Plain->getSubExpr()};
  const CXXOperatorCallExpr *Call = asDependentOperator(E);
  if (!Call)
    return std::nullopt;
  const OverloadedOperatorKind Kind = Call->getOperator();
  const bool IsAlone = Call->getNumArgs() == 1;
  if (Kind != OO_PlusPlus && Kind != OO_MinusMinus &&
      (!IsAlone || Kind == OO_Call || Kind == OO_Arrow || Kind == OO_Subscript))
    return std::nullopt;
  return Unary{UnaryOperator::getOverloadedOpcode(Kind, !IsAlone),
               Call->getArg(0)};
}

QualType typeOf(const Expr *E) {
  if (!E->isTypeDependent())
    return E->getType();
  E = E->IgnoreParens();
  QualType Found;
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    Found = elementOf(typeOf(Subscript->getLHS()));
  } else if (const std::optional<Unary> One = asUnary(E)) {
    if (One->Operator == UO_Deref)
      Found = elementOf(typeOf(One->Operand));
  } else if (const std::optional<Binary> Two = asBinary(E)) {
    if (BinaryOperator::isAdditiveOp(Two->Operator) ||
        BinaryOperator::isAssignmentOp(Two->Operator))
      Found = typeOf(Two->Left);
  }
  return Found.isNull() ? E->getType() : Found;
}

bool isPlace(const Expr *E) {
  if (!E->isTypeDependent())
    return E->isGLValue() && !E->getType()->isPlaceholderType();
  E = E->IgnoreParens();
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return isa<VarDecl, BindingDecl>(Name->getDecl());
  if (const std::optional<Unary> One = asUnary(E))
    return One->Operator == UO_Deref || One->Operator == UO_PreInc ||
           One->Operator == UO_PreDec;
  if (const std::optional<Binary> Two = asBinary(E))
    return BinaryOperator::isAssignmentOp(Two->Operator);
  return isa<ArraySubscriptExpr, MemberExpr, CXXDependentScopeMemberExpr>(E);
}

} // namespace cudatidy::device
