// Reads functions and loops once, for all the runs that pass through them.

#include "analysis/device/Survey.h"
#include "analysis/device/Types.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

using api::DeviceOp;

bool isBranch(const Stmt *Node) {
  if (const auto *Operator = dyn_cast<BinaryOperator>(Node))
    return Operator->isLogicalOp();
  return isa<IfStmt, SwitchStmt, AbstractConditionalOperator>(Node);
}

void Features::add(const Features &Other) {
  Barrier |= Other.Barrier;
  BarrierUnderBranch |= Other.BarrierUnderBranch;
  WarpOperation |= Other.WarpOperation;
  Allocation |= Other.Allocation;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    ThreadAxes[Axis] |= Other.ThreadAxes[Axis];
    BlockAxes[Axis] |= Other.BlockAxes[Axis];
  }
  SharedVariables.insert_range(Other.SharedVariables);
}

api::DeviceBuiltin Survey::builtin(const FunctionDecl *Function) {
  auto [Entry, IsNew] = Builtins.try_emplace(Function);
  if (IsNew)
    Entry->second = api::deviceBuiltin(Function);
  return Entry->second;
}

void Survey::addCall(const FunctionDecl *Callee, Features &Found) {
  if (!Callee || isKernel(Callee))
    return;
  if (const FunctionDecl *Definition = Code.definitionOf(Callee))
    return Found.add(featuresOf(Definition));
  const DeviceOp Op = builtin(Callee).Op;
  Found.Barrier |= Op == DeviceOp::BlockBarrier ||
                   Op == DeviceOp::GroupBarrier ||
                   Op == DeviceOp::BlockCollective;
  Found.WarpOperation |= Op >= DeviceOp::WarpBarrier && Op <= DeviceOp::Match;
  Found.Allocation |= Op == DeviceOp::Allocate;
  Found.ThreadAxes[0] |= Op == DeviceOp::GroupRank || Op == DeviceOp::Lane ||
                         Op == DeviceOp::ThreadIndex;
  Found.BlockAxes[0] |= Op == DeviceOp::BlockIndex;
}

/// Recognises `block.thread_index().y`, also by way of a local variable.
static std::optional<api::Coordinate> coordinateInVector(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || Field->getFieldIndex() > 2)
    return std::nullopt;
  const Expr *Vector = Member->getBase()->IgnoreUnlessSpelledInSource();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Vector))
    if (const auto *Local = dyn_cast<VarDecl>(Name->getDecl());
        Local && Local->isLocalVarDecl() && Local->getInit())
      Vector = Local->getInit()->IgnoreUnlessSpelledInSource();
  std::optional<DeviceOp> Of = api::coordinatesNamedBy(Vector);
  if (const auto *Call = dyn_cast<CallExpr>(Vector);
      Call && Call->getDirectCallee())
    Of = api::deviceBuiltin(Call->getDirectCallee()).Op;
  return Of ? std::optional<api::Coordinate>({*Of, Field->getFieldIndex()})
            : std::nullopt;
}

static void addCoordinate(const Expr *E, Features &Found) {
  std::optional<api::Coordinate> Named = api::coordinateNamedBy(E);
  if (!Named)
    Named = coordinateInVector(E);
  if (Named && Named->Of == DeviceOp::ThreadIndex)
    Found.ThreadAxes[Named->Axis] = true;
  if (Named && Named->Of == DeviceOp::BlockIndex)
    Found.BlockAxes[Named->Axis] = true;
}

Features Survey::featuresOf(const Stmt *Root) {
  Features Found;
  walk(Root, [&](const Stmt *Node) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
      const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
      if (Variable && Variable->hasAttr<CUDASharedAttr>())
        Found.SharedVariables.insert(Variable);
      // A function that is passed on is most likely called.
      addCall(Code.definitionOf(Name->getDecl()->getAsFunction()), Found);
    } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      addCall(calleeOf(Call), Found);
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node)) {
      addCall(Construct->getConstructor(), Found);
    } else if (const auto *E = dyn_cast<Expr>(Node)) {
      Found.Allocation |= isa<CXXNewExpr>(E);
      addCoordinate(E, Found);
    }
    return true;
  });
  return Found;
}

const Features &Survey::featuresOf(const FunctionDecl *Definition) {
  constexpr unsigned DeepestCall = 100;
  auto [Entry, IsNew] = OfFunctions.try_emplace(Definition);
  if (!IsNew || CallDepth > DeepestCall)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  Features Found;
  Found.LaunchBound = Code.launchBoundOf(Definition);
  walk(Definition, [&](const Stmt *Whole) {
    Found.add(featuresOf(Whole));
    return false;
  });
  if (Found.Barrier)
    walk(Definition, [&](const Stmt *Node) {
      if (isBranch(Node))
        Found.BarrierUnderBranch |= featuresOf(Node).Barrier;
      return !isBranch(Node);
    });
  return Entry->second = std::move(Found);
}

/// The variable that \p E is, or is a part of.
static const VarDecl *variableOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isArrow() ? nullptr : variableOf(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Base = Element->getLHS()->IgnoreParenImpCasts();
    return typeOf(Base)->isArrayType() ? variableOf(Base) : nullptr;
  }
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// The object that \p Node assigns to, and whether it only adds or subtracts.
static std::pair<const Expr *, bool> assignmentIn(const Stmt *Node) {
  const auto *E = dyn_cast<Expr>(Node);
  if (const std::optional<Unary> One = E ? asUnary(E) : std::nullopt;
      One && UnaryOperator::isIncrementDecrementOp(One->Operator))
    return {One->Operand, true};
  const std::optional<Binary> Two = E ? asBinary(E) : std::nullopt;
  if (!Two || !BinaryOperator::isAssignmentOp(Two->Operator))
    return {};
  const std::optional<Binary> Sum = asBinary(Two->Right->IgnoreParenImpCasts());
  return {Two->Left, Two->Operator == BO_AddAssign ||
                         Two->Operator == BO_SubAssign ||
                         (Two->Operator == BO_Assign && Sum &&
                          BinaryOperator::isAdditiveOp(Sum->Operator) &&
                          variableOf(Sum->Left) == variableOf(Two->Left))};
}

const LoopOutline &Survey::outlineOf(const Stmt *Loop) {
  auto [Entry, IsNew] = OfLoops.try_emplace(Loop);
  LoopOutline &Outline = Entry->second;
  if (!IsNew)
    return Outline;
  const auto *For = dyn_cast<ForStmt>(Loop);
  const Stmt *Start = For ? For->getInit() : nullptr;
  llvm::DenseMap<const VarDecl *, unsigned> Assignments;
  walk(Loop, [&](const Stmt *Node) {
    const auto *Call = dyn_cast<CallExpr>(Node);
    Outline.HasJump |= isa<BreakStmt, ReturnStmt, GotoStmt>(Node);
    Outline.HasBranch |= isBranch(Node) || (Node != Loop && isLoop(Node)) ||
                         (Call && Code.definitionOf(calleeOf(Call)));
    if (const Expr *Target = assignmentIn(Node).first; Target && Node != Start)
      if (const VarDecl *Variable = variableOf(Target)) {
        Outline.Assigned.insert(Variable);
        ++Assignments[Variable];
      }
    return Node != Start;
  });
  walk(Loop, [&](const Stmt *Node) {
    const auto [Target, IsStep] = assignmentIn(Node);
    if (IsStep && Node != Start && isa<DeclRefExpr>(Target->IgnoreParens()) &&
        !Target->getType()->isFloatingType() &&
        Assignments.lookup(variableOf(Target)) == 1)
      Outline.Counters.push_back(variableOf(Target));
    return Node == Loop || (Node != Start && !isBranch(Node) && !isLoop(Node));
  });
  Outline.HasBarrier = featuresOf(Loop).Barrier;
  return Outline;
}

/// Whether the text of \p Pattern spells a barrier that its tree lacks.
static bool hidesBarrier(const FunctionDecl *Pattern, const Program &Code) {
  const ASTContext &Context = Code.context();
  auto BarriersIn = [&](const Stmt *Node) {
    const SourceManager &Sources = Context.getSourceManager();
    return api::countBarriersIn(
        Lexer::getSourceText(Sources.getExpansionRange(Node->getSourceRange()),
                             Sources, Context.getLangOpts()));
  };
  size_t Parsed = 0;
  walk(Pattern, [&](const Stmt *Node) {
    if (isa<Expr>(Node))
      Parsed += BarriersIn(Node);
    return !isa<Expr>(Node);
  });
  return Pattern->getBody() && BarriersIn(Pattern->getBody()) > Parsed;
}

// Parsed for a device, a function that tests the architecture is the whole
// program for that device. Only a barrier meant for another one casts doubt.
bool Survey::mayLackCode(const FunctionDecl *Definition) {
  auto [Entry, IsNew] = Lacking.try_emplace(Definition);
  const ASTContext &Context = Code.context();
  if (IsNew && !Code.isWhole(Definition))
    Entry->second = !Context.getLangOpts().CUDAIsDevice ||
                    Context.getDiagnostics().hasUncompilableErrorOccurred() ||
                    hidesBarrier(patternOf(Definition), Code);
  return Entry->second;
}

} // namespace cudatidy::device
