#include "analysis/syntax/Counts.h"
#include "analysis/models/Standard.h"
#include "analysis/models/Types.h"
#include "analysis/syntax/Matching.h"

namespace cudatidy {

using namespace ast_matchers;

static void addFactors(const Expr *E, SmallVectorImpl<const Expr *> &Factors) {
  E = E->IgnoreParenCasts();
  if (const auto *Product = dyn_cast<BinaryOperator>(E);
      Product && Product->getOpcode() == BO_Mul) {
    addFactors(Product->getLHS(), Factors);
    addFactors(Product->getRHS(), Factors);
  } else {
    Factors.push_back(E);
  }
}

static SmallVector<const Expr *, 4> factorsOf(const Expr *E) {
  SmallVector<const Expr *, 4> Factors;
  addFactors(E, Factors);
  return Factors;
}

/// The variable, the member or the getter that \p E reads, or null.
static const Decl *sourceOf(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E))
    return Call->getNumArgs() == 0 ? Call->getMethodDecl() : nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->getMemberDecl();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

void Counts::noteCounts(const Expr *Product) {
  for (const Expr *Factor : factorsOf(Product))
    if (const Decl *Source = sourceOf(Factor))
      Counting.insert(Source);
}

namespace {
AST_MATCHER(Expr, hasSizeofFactor) {
  return llvm::any_of(factorsOf(&Node), [&](const Expr *Factor) {
    const auto *Sizeof = dyn_cast<UnaryExprOrTypeTraitExpr>(Factor);
    return Sizeof && sizeInBytes(Sizeof->getTypeOfArgument(),
                                 Finder->getASTContext()) > 1;
  });
}
AST_MATCHER(CXXNewExpr, hasWideElements) {
  return sizeInBytes(Node.getAllocatedType(), Finder->getASTContext()) > 1;
}
AST_MATCHER(Expr, isShape) { return models::isDim3(Node.getType()); }
} // namespace

void Counts::gather() {
  auto OnCount = [&](const BoundNodes &Found) {
    noteCounts(Found.getNodeAs<Expr>("count"));
  };
  const MatchRule Rules[] = {
      {cxxNewExpr(hasWideElements(), hasArraySize(expr().bind("count"))),
       OnCount},
      {cxxConstructExpr(isShape(), forEach(expr().bind("count"))), OnCount},
      {binaryOperator(hasOperatorName("*"), hasSizeofFactor()).bind("count"),
       OnCount},
      {binaryOperator(isAssignmentOperator(), hasRHS(hasSizeofFactor()),
                      hasLHS(expr().bind("bytes"))),
       [&](const BoundNodes &Found) {
         HoldingBytes.insert(sourceOf(Found.getNodeAs<Expr>("bytes")));
       }}};
  for (const FunctionDecl *Function : Code.functions())
    matchIn(Function, Rules);
}

bool Counts::isCount(const Expr *Size, const FunctionDecl *Within) {
  return llvm::all_of(factorsOf(Size), [&](const Expr *Factor) {
    const Decl *Source = sourceOf(Factor);
    const auto *Variable = dyn_cast_or_null<VarDecl>(Source);
    if (!Source || (Variable && Variable->hasLocalStorage() &&
                    Uses.isReassigned(Variable, Within)))
      return false;
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Source);
        Method && models::modelOf(Method) == models::Model::Size)
      return true;
    if (!std::exchange(IsGathered, true))
      gather();
    return Counting.contains(Source) && !HoldingBytes.contains(Source);
  });
}

} // namespace cudatidy
