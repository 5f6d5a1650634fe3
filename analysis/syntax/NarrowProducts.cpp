// Follows a block's index through the initializers of local variables.

#include "analysis/syntax/NarrowProducts.h"
#include "analysis/models/DeviceBuiltins.h"
#include "analysis/syntax/Matching.h"

namespace cudatidy {

using namespace ast_matchers;
using models::DeviceOp;

static bool isCoordinate(const Expr *E, DeviceOp Of) {
  const auto Named = models::coordinateNamedBy(E->IgnoreParenImpCasts());
  return Named && Named->Of == Of;
}

/// Whether \p E is `blockIdx.x * blockDim.x`, with or without `+ threadIdx.x`.
static bool isPlainGlobalIndex(const Expr *E) {
  const auto *Operator = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  if (!Operator)
    return false;
  const Expr *Left = Operator->getLHS(), *Right = Operator->getRHS();
  for (int Turn = 0; Turn < 2; ++Turn, std::swap(Left, Right)) {
    if (Operator->getOpcode() == BO_Mul &&
        isCoordinate(Left, DeviceOp::BlockIndex) &&
        isCoordinate(Right, DeviceOp::BlockSize))
      return true;
    if (Operator->getOpcode() == BO_Add &&
        isCoordinate(Left, DeviceOp::ThreadIndex))
      return isPlainGlobalIndex(Right);
  }
  return false;
}

static bool isNarrow(const Expr *E, const ASTContext &Context) {
  return !E->isTypeDependent() && E->getType()->isIntegerType() &&
         Context.getTypeSize(E->getType()) == 32;
}

/// Visits the terms and factors of \p E, and of the local variables in it.
static void walkSum(const Expr *E, const ASTContext &Context,
                    llvm::function_ref<bool(const Expr *)> Visit) {
  llvm::SmallPtrSet<const Expr *, 16> Seen;
  for (SmallVector<const Expr *> Pending{E}; !Pending.empty();) {
    E = Pending.pop_back_val()->IgnoreParenImpCasts();
    if (!Seen.insert(E).second || !isNarrow(E, Context) || !Visit(E))
      continue;
    const auto *Operator = dyn_cast<BinaryOperator>(E);
    if (Operator &&
        (Operator->isAdditiveOp() || Operator->getOpcode() == BO_Mul))
      Pending.append({Operator->getRHS(), Operator->getLHS()});
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
          Variable && Variable->isLocalVarDecl() && Variable->getInit())
        Pending.push_back(Variable->getInit());
  }
}

namespace {
AST_MATCHER(QualType, hasSixtyFourBits) {
  return Finder->getASTContext().getTypeSize(Node) == 64;
}
} // namespace

NarrowProducts NarrowProducts::compute(Analysis &Unit) {
  const ASTContext &Context = Unit.program().context();
  NarrowProducts Found;
  auto Collect = [&](const Expr *Part) {
    const auto *Product = dyn_cast<BinaryOperator>(Part);
    if (!Product || Product->getOpcode() != BO_Mul)
      return true;
    bool HasBlockIndex = false;
    walkSum(Product, Context, [&](const Expr *Factor) {
      HasBlockIndex |= isCoordinate(Factor, DeviceOp::BlockIndex);
      return !HasBlockIndex;
    });
    if (HasBlockIndex && !isPlainGlobalIndex(Product))
      Found.OfBlockIndex.insert(Product);
    return false;
  };
  auto NoteInPlace = [&](const Expr *Part) {
    const auto *Product = dyn_cast<BinaryOperator>(Part);
    if (Product && Product->getOpcode() == BO_Mul)
      Found.WidenedInPlace.insert(Product);
    return Product != nullptr;
  };
  auto OnWidening = [&](const BoundNodes &Bound) {
    const auto *Widened = Bound.getNodeAs<Expr>("widened");
    walkSum(Widened, Context, Collect);
    walkSum(Widened, Context, NoteInPlace);
  };
  const auto Widened = expr().bind("widened");
  const MatchRule Rules[] = {
      {arraySubscriptExpr(hasIndex(Widened)), OnWidening},
      {castExpr(hasCastKind(CK_IntegralCast),
                hasType(qualType(hasSixtyFourBits())),
                hasSourceExpression(Widened)),
       OnWidening},
      {binaryOperator(hasAnyOperatorName("+", "-", "+=", "-="),
                      hasType(hasCanonicalType(pointerType())),
                      hasRHS(Widened)),
       OnWidening}};
  for (const FunctionDecl *Function : Unit.program().functions())
    if (runsOnDevice(Function))
      matchIn(Function, Rules);
  return Found;
}

} // namespace cudatidy
