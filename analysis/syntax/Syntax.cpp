#include "analysis/syntax/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

namespace cudatidy {

void walk(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Visit) {
  SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *Node = Pending.pop_back_val();
    // A template's list in parentheses is left out, as it alone has no type.
    if (!Node || (!isa<ParenListExpr>(Node) && !Visit(Node)))
      continue;
    const size_t First = Pending.size();
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
      llvm::append_range(Pending, Lambda->capture_inits());
    else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node))
      Pending.push_back(Default->getExpr());
    else
      llvm::copy(Node->children(), std::back_inserter(Pending));
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

void walk(const FunctionDecl *Function,
          llvm::function_ref<bool(const Stmt *)> Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      walk(Member->getInit(), Visit);
  walk(Function->getBody(), Visit);
}

const FunctionDecl *calleeOf(const CallExpr *Call) {
  if (const FunctionDecl *Direct = Call->getDirectCallee())
    return Direct;
  const auto *Overloads =
      dyn_cast<OverloadExpr>(Call->getCallee()->IgnoreParenImpCasts());
  if (!Overloads || isa<CXXOperatorCallExpr>(Call))
    return nullptr;
  for (const NamedDecl *Found : Overloads->decls()) {
    const FunctionDecl *Candidate = Found->getUnderlyingDecl()->getAsFunction();
    if (Candidate &&
        Candidate->getMinRequiredArguments() <= Call->getNumArgs() &&
        (Call->getNumArgs() <= Candidate->getNumParams() ||
         Candidate->isVariadic() ||
         llvm::any_of(Candidate->parameters(),
                      std::mem_fn(&ParmVarDecl::isParameterPack))))
      return Candidate;
  }
  return nullptr;
}

const Expr *wrappedBy(const Expr *E) {
  switch (E->getStmtClass()) {
  case Stmt::ParenExprClass:
  case Stmt::UnaryOperatorClass:
  case Stmt::GenericSelectionExprClass:
  case Stmt::ChooseExprClass:
    return E->IgnoreParens() == E ? nullptr : E->IgnoreParens();
  case Stmt::ConstantExprClass:
  case Stmt::ExprWithCleanupsClass:
    return cast<FullExpr>(E)->getSubExpr();
  case Stmt::CXXDefaultArgExprClass:
    return cast<CXXDefaultArgExpr>(E)->getExpr();
  case Stmt::CXXDefaultInitExprClass:
    return cast<CXXDefaultInitExpr>(E)->getExpr();
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement();
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm();
  default:
    return nullptr;
  }
}

bool isLoop(const Stmt *Node) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Node);
}

LoopParts partsOf(const Stmt *Loop) {
  if (const auto *For = dyn_cast<ForStmt>(Loop))
    return {For->getCond(),
            For->getBody(),
            For->getConditionVariableDeclStmt(),
            For->getInc(),
            {For->getInit()}};
  if (const auto *While = dyn_cast<WhileStmt>(Loop))
    return {While->getCond(), While->getBody(),
            While->getConditionVariableDeclStmt()};
  if (const auto *Do = dyn_cast<DoStmt>(Loop))
    return {Do->getCond(), Do->getBody()};
  const auto *Range = cast<CXXForRangeStmt>(Loop);
  return {Range->getCond(),
          Range->getBody(),
          nullptr,
          Range->getInc(),
          {Range->getInit(), Range->getRangeStmt(), Range->getBeginStmt(),
           Range->getEndStmt()},
          Range->getLoopVarStmt()};
}

SourceLocation placeOf(const Stmt *Node) {
  if (!Node)
    return {};
  if (const auto *Block = dyn_cast<CompoundStmt>(Node))
    return Block->getRBracLoc();
  if (isa<CXXMemberCallExpr, CXXConstructExpr>(Node))
    return cast<Expr>(Node)->getExprLoc();
  return Node->getBeginLoc();
}

const FunctionDecl *patternOf(const FunctionDecl *Function) {
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  return Pattern ? Pattern : Function;
}

QualType elementOf(QualType Type) {
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return Array->getElementType();
  return Type->getPointeeType();
}

bool hasSize(QualType Type) {
  if (Type->isIntegerType() && Type->isBuiltinType())
    return true;
  if (Type->isDependentType() || Type->isIncompleteType() ||
      Type->isUndeducedType() || Type->isPlaceholderType() ||
      Type->isFunctionType() || Type->containsErrors() ||
      !Type->isConstantSizeType())
    return false;
  const TagDecl *Tag = Type->getBaseElementTypeUnsafe()->getAsTagDecl();
  return !Tag || !Tag->isInvalidDecl();
}

std::optional<int64_t> sizeInBytes(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || !hasSize(Type) || !Type->isObjectType())
    return std::nullopt;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

bool livesOnDevice(const VarDecl *Variable) {
  return isMarked<CUDADeviceAttr>(Variable) ||
         isMarked<CUDAConstantAttr>(Variable);
}

// Stock Clang ignores `__managed__` in CUDA, so there only the text tells.
bool isManaged(const VarDecl *Variable) {
  if (!Variable->hasGlobalStorage())
    return false;
  for (const auto *Note : Variable->specific_attrs<AnnotateAttr>())
    if (Note->getAnnotation() == "managed")
      return true;
  const ASTContext &Context = Variable->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const auto [File, Offset] =
      Sources.getDecomposedExpansionLoc(Variable->getLocation());
  const StringRef Before = Sources.getBufferData(File).take_front(Offset);
  return Before.substr(Before.find_last_of(";{}") + 1).contains("__managed__");
}

/// Clang makes an unmarked lambda `__host__ __device__`; nvcc gives it the
/// side of the function around it.
static const FunctionDecl *sideGiver(const FunctionDecl *Function) {
  while (isLambdaCallOperator(Function) &&
         !isMarked<CUDADeviceAttr>(Function) &&
         !isMarked<CUDAHostAttr>(Function)) {
    const auto *Outer = dyn_cast_or_null<FunctionDecl>(
        Function->getParent()->getParent()->getNonClosureAncestor());
    if (!Outer)
      break;
    Function = Outer;
  }
  return Function;
}

bool isKernel(const FunctionDecl *Function) {
  return Function->hasAttr<CUDAGlobalAttr>();
}

bool runsOnDevice(const FunctionDecl *Function) {
  Function = sideGiver(Function);
  return isKernel(Function) || isMarked<CUDADeviceAttr>(Function);
}

bool runsOnHost(const FunctionDecl *Function) {
  return !runsOnDevice(Function) || isMarked<CUDAHostAttr>(sideGiver(Function));
}

} // namespace cudatidy
