#include "analysis/syntax/Sizes.h"
#include "analysis/models/DataTypes.h"
#include "analysis/models/Standard.h"
#include "analysis/models/Table.h"
#include "analysis/syntax/Counts.h"
#include "clang/AST/ASTContext.h"

namespace cudatidy {
namespace {

struct Speller {
  void name(const ValueDecl *Named, bool IsFactor) {
    const auto *Variable = dyn_cast<VarDecl>(Named);
    if (!Variable)
      return;
    const bool IsFixed =
        Variable->getType().isConstQualified() ||
        (Variable->hasLocalStorage() && !Uses.isReassigned(Variable, Within));
    if (isa<ParmVarDecl>(Variable))
      Result.HasParameter = true;
    else if (IsFixed && Variable->getInit() && Followed.insert(Variable).second)
      visit(Variable->getInit(), IsFactor, true);
    else
      Result.IsOpaque |= !IsFixed;
  }

  void visit(const Expr *E, bool IsFactor, bool IsNamed) {
    E = E->IgnoreParenCasts();
    if (const auto *Sizeof = dyn_cast<UnaryExprOrTypeTraitExpr>(E)) {
      Result.Sizeofs.push_back(Sizeof);
      Result.IsProduct &= IsFactor && Sizeof->getKind() == UETT_SizeOf;
    } else if (const auto *Literal = dyn_cast<IntegerLiteral>(E)) {
      // A number that has a name, or is a macro's, counts things.
      if (IsFactor && !IsNamed && Literal->getLocation().isFileID())
        llvm::MulOverflow<int64_t>(Result.Literal,
                                   Literal->getValue().getLimitedValue(1 << 30),
                                   Result.Literal);
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      const bool IsProduct = Binary->getOpcode() == BO_Mul;
      Result.IsOpaque |= !IsProduct && !Binary->isAdditiveOp() &&
                         !(Binary->getOpcode() == BO_Shl &&
                           isa<IntegerLiteral>(Binary->getLHS()));
      visit(Binary->getLHS(), IsFactor && IsProduct, false);
      visit(Binary->getRHS(), IsFactor && IsProduct, false);
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      name(Name->getDecl(), IsFactor);
    } else if (isa<MemberExpr>(E)) {
      Result.HasParameter = true;
    } else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E)) {
      const CXXMethodDecl *Method = Call->getMethodDecl();
      Result.IsOpaque |=
          !Method || models::modelOf(Method) != models::Model::Size;
    } else {
      Result.IsOpaque = true;
    }
  }

  const FunctionDecl *Within;
  Usages &Uses;
  SizeSpelling Result;
  llvm::SmallPtrSet<const VarDecl *, 4> Followed;
};

} // namespace

SizeSpelling spellingOf(const Expr *Size, const FunctionDecl *Within,
                        Usages &Uses) {
  Speller Spelling{Within, Uses};
  Spelling.visit(Size, true, false);
  return Spelling.Result;
}

QualType elementTypeOf(const Expr *Pointer) {
  const QualType Type = Pointer->IgnoreParenCasts()->getType();
  return isPointer(Type) ? elementOf(Type) : QualType();
}

/// Whether nobody would measure \p Measured for a buffer of \p Element.
static bool isWrong(QualType Measured, int64_t MeasuredBytes, QualType Element,
                    int64_t ElementBytes, int64_t Literal) {
  // The size of a vector is that of its three pointers.
  if (models::classOf(Measured) == models::Class::Vector)
    return models::classOf(Element) != models::Class::Vector;
  // Bytes stand for anything, and a product may make up the difference.
  if (ElementBytes == 1 || MeasuredBytes == ElementBytes ||
      (Literal != 1 && MeasuredBytes * Literal % ElementBytes == 0 &&
       MeasuredBytes < ElementBytes))
    return false;
  if (Measured->isPointerType())
    return ASTContext::hasSameUnqualifiedType(Measured->getPointeeType(),
                                              Element);
  if (Element->isPointerType())
    return MeasuredBytes < ElementBytes;
  // Words may hold a wider type of the user's own: `sizeof(Seed)` for `uint *`.
  if (const auto *Alias = Measured->getAs<TypedefType>();
      Alias && Measured->isIntegerType() && Element->isUnsignedIntegerType() &&
      MeasuredBytes > ElementBytes &&
      !Alias->getDecl()->getASTContext().getSourceManager().isInSystemHeader(
          Alias->getDecl()->getLocation()))
    return false;
  // Half precision is often carried in pairs, or in integers.
  return Measured->isArithmeticType() && Element->isArithmeticType() &&
         MeasuredBytes > 2 && ElementBytes > 2;
}

/// The types of the buffers whose size \p Call is given.
static SmallVector<QualType, 2> elementsOf(const CallExpr *Call,
                                           const models::Function &Row) {
  SmallVector<QualType, 2> Found;
  auto Argument = [&](unsigned Index) {
    return Index < Call->getNumArgs() ? elementTypeOf(Call->getArg(Index))
                                      : QualType();
  };
  if (const std::optional<unsigned> Into = Row.argument(models::Role::New))
    if (const QualType Pointer = Argument(*Into); !Pointer.isNull())
      Found.push_back(Pointer->getPointeeType());
  for (const models::Access &Use : Row.Accesses)
    Found.push_back(Use.In == models::Space::Symbol &&
                            Use.Argument < Call->getNumArgs() &&
                            !Call->getArg(Use.Argument)
                                 ->IgnoreParenCasts()
                                 ->getType()
                                 ->isArrayType()
                        ? QualType()
                        : Argument(Use.Argument));
  return Found;
}

static std::optional<WrongSizeof> judge(const CallExpr *Call,
                                        const models::Function &Row,
                                        const FunctionDecl *Within,
                                        Usages &Uses, Counts &Known) {
  const std::optional<unsigned> Bytes = Row.argument(models::Role::Bytes);
  if (Row.Status == models::Library::None ||
      Row.Does == models::Effect::Launch || !Bytes ||
      *Bytes >= Call->getNumArgs())
    return std::nullopt;
  const SizeSpelling Size = spellingOf(Call->getArg(*Bytes), Within, Uses);
  const ASTContext &Context = Within->getASTContext();
  if (Size.Sizeofs.empty() && !Row.argument(models::Role::Count)) {
    // A buffer of bytes at either end makes a count of bytes right.
    std::optional<WrongSizeof> Found;
    for (const QualType Element : elementsOf(Call, Row))
      if (const auto Each = sizeInBytes(Element, Context); Each > 1)
        Found = {Call, nullptr, Element, 1, *Each};
      else if (Each)
        return std::nullopt;
    return Found && Known.isCount(Call->getArg(*Bytes), Within) ? Found
                                                                : std::nullopt;
  }
  if (Size.Sizeofs.size() != 1 || !Size.IsProduct)
    return std::nullopt;
  const QualType Measured = Size.Sizeofs[0]->getTypeOfArgument();
  const std::optional<int64_t> MeasuredBytes = sizeInBytes(Measured, Context);
  std::optional<WrongSizeof> Found;
  // It is enough that the size fits one end of a copy.
  for (QualType Element : elementsOf(Call, Row)) {
    if (!Element.isNull())
      Element = Context.getBaseElementType(Element);
    const std::optional<int64_t> Each = sizeInBytes(Element, Context);
    if (!MeasuredBytes || !Each)
      continue;
    if (!isWrong(Measured, *MeasuredBytes, Element, *Each, Size.Literal))
      return std::nullopt;
    Found = {Call, Size.Sizeofs[0], Element, *MeasuredBytes, *Each};
  }
  return Found;
}

std::vector<WrongSizeof> wrongSizeofs(const Program &Code) {
  const models::Table Api;
  Usages Uses;
  Counts Known(Code, Uses);
  std::vector<WrongSizeof> Result;
  for (const FunctionDecl *Function : Code.functions())
    for (const CallExpr *Call : Code.callsIn(Function))
      if (const models::Function *Row = Api.find(calleeOf(Call)))
        if (const auto Found = judge(Call, *Row, Function, Uses, Known))
          Result.push_back(*Found);
  return Result;
}

// Bytes stand for anything, and narrower elements may come with a larger count.
static std::optional<WrongDataType> judgeDataType(const CallExpr *Call,
                                                  const models::Function &Row,
                                                  const ASTContext &Context) {
  const std::optional<unsigned> Index = Row.argument(models::Role::Kind);
  if (Row.Status != models::Library::Nccl || !Index ||
      *Index >= Call->getNumArgs())
    return std::nullopt;
  const Expr *Told = Call->getArg(*Index);
  Expr::EvalResult Type;
  if (Told->isValueDependent() || !isa<DeclRefExpr>(Told->IgnoreParenCasts()) ||
      !Told->EvaluateAsInt(Type, Context))
    return std::nullopt;
  const int64_t Bytes =
      models::bytesOfCollectiveType(Type.Val.getInt().getExtValue());
  for (const QualType Element : elementsOf(Call, Row))
    if (const auto Each = sizeInBytes(Element, Context);
        Each > 1 && Each < Bytes && Element->isArithmeticType())
      return WrongDataType{Call, Told, Element, Bytes, *Each};
  return std::nullopt;
}

// A template may choose the type by a plain `if`, of which only one arm runs.
std::vector<WrongDataType> wrongDataTypes(const Program &Code) {
  const models::Table Api;
  std::vector<WrongDataType> Result;
  for (const FunctionDecl *Function : Code.functions())
    for (const CallExpr *Call : Code.callsIn(Function))
      if (const models::Function *Row = Api.find(calleeOf(Call));
          Row && !Function->isTemplateInstantiation())
        if (const auto Found = judgeDataType(Call, *Row, Code.context()))
          Result.push_back(*Found);
  return Result;
}

} // namespace cudatidy
