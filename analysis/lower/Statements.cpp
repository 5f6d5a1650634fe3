#include "analysis/lower/Statements.h"
#include "analysis/lower/Calls.h"
#include "analysis/lower/Dependent.h"
#include "analysis/lower/Initialization.h"
#include "analysis/lower/Loops.h"
#include "analysis/models/Toolkit.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::lower {

Code inScope(Frame &F, const Stmt *At, ArrayRef<Code> Parts) {
  const auto Kept = llvm::filter_to_vector<4>(Parts, [](Code C) { return C; });
  if (Kept.size() == (Parts.back() ? 1 : 0))
    return Parts.back();
  return F.Build.statement(Op::Block, At, Kept);
}

/// Adds \p S to \p Parts, with each of its labels as a statement before it.
static void addStatement(Frame &F, const Stmt *S,
                         SmallVectorImpl<Code> &Parts) {
  while (isa<LabelStmt, SwitchCase>(S)) {
    const auto *Named = dyn_cast<LabelStmt>(S);
    ir::Node *Label = F.Build.statement(
        Op::Label, S, {}, ir::HoldsLabel | (Named ? ir::IsWritten : 0));
    Label->Number = Named ? F.labelNumber(Named->getDecl()) : F.labelNumber(S);
    Parts.push_back(Label);
    S = Named ? Named->getSubStmt() : cast<SwitchCase>(S)->getSubStmt();
  }
  if (const Code Made = lowerStatement(F, S))
    Parts.push_back(Made);
}

static Code lowerBlock(Frame &F, const CompoundStmt *Block) {
  SmallVector<Code, 16> Parts;
  for (const Stmt *Child : Block->body())
    addStatement(F, Child, Parts);
  return F.Build.statement(Op::Block, Block, Parts, ir::IsWritten);
}

Code lowerValuedBlock(Frame &F, const StmtExpr *E) {
  const CompoundStmt *Block = E->getSubStmt();
  const ir::Type *Of = F.Build.type(E->getType());
  const auto *Last = dyn_cast_or_null<Expr>(Block->body_back());
  if (!Last || Of->Is == ir::Type::Void)
    return lowerBlock(F, Block);
  SmallVector<Code, 16> Parts;
  for (const Stmt *Child : llvm::drop_end(Block->body()))
    addStatement(F, Child, Parts);
  Code Value = lowerValue(F, Last);
  // An object would end with the block, before it could be copied.
  if (Of->isAggregate())
    Value =
        F.Build.unknown(E, F.Build.pointerTo(Of), "a block's object", Value);
  Parts.push_back(Value);
  return F.Build.make(Op::Block, Block, Value->Of, Parts, ir::YieldsValue);
}

Code lowerDefinition(Frame &F, const VarDecl *Variable, const Stmt *At) {
  // A static variable is initialized once, and who knows when.
  if (!Variable->hasLocalStorage() || Variable->hasAttr<CUDASharedAttr>())
    return nullptr;
  const ir::Type *Of = F.Build.type(Variable->getType());
  if (const APValue *Held = Of->isArithmetic() && !Variable->isUsed(false)
                                ? constantOf(Variable)
                                : nullptr;
      Held && numberIn(*Held, *Of))
    return nullptr;

  const ir::Variable *Defined = F.local(Variable);
  const Expr *Init = Variable->getInit();
  const llvm::SaveAndRestore Extended(F.SawExtendedTemporary, false);
  Code Initializer = nullptr;
  if (Defined->IsAlias) {
    Initializer = Init ? lowerAddress(F, Init)
                       : F.Build.unknown(At, F.Build.pointerTo(Of->Element),
                                         "an unbound reference");
    F.SawExtendedTemporary |= Initializer->Is == Op::Temporary;
  } else if (Init) {
    Initializer = lowerInitializer(F, F.Build.addressOf(Init, Defined),
                                   Variable->getType(), Init);
  } else if (Of->innermost()->Is == ir::Type::Unknown) {
    // It may be a class, whose constructor would have run.
    Initializer =
        F.Build.make(Op::Havoc, At, Of, F.Build.addressOf(At, Defined));
  }
  F.useDestructorOf(Of);
  ir::Node *Made =
      F.Build.statement(Op::Define, At, Initializer,
                        F.SawExtendedTemporary ? ir::ExtendsTemporaries : 0);
  Made->Named = Defined;

  SmallVector<Code, 4> Parts{Made};
  if (const auto *Whole = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Whole->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        Parts.push_back(lowerDefinition(F, Holder, At));
  return Parts.size() == 1 ? Made : F.Build.statement(Op::Group, At, Parts);
}

static Code lowerDeclarations(Frame &F, const DeclStmt *Declarations) {
  SmallVector<Code, 4> Parts;
  for (const Decl *Each : Declarations->decls())
    if (const auto *Variable = dyn_cast<VarDecl>(Each))
      if (const Code Made = lowerDefinition(F, Variable, Declarations))
        Parts.push_back(Made);
  if (Parts.size() < 2)
    return Parts.empty() ? nullptr : Parts.front();
  return F.Build.statement(Op::Group, Declarations, Parts);
}

Code lowerSubstatement(Frame &F, const Stmt *S) {
  const Code Made = lowerStatement(F, S);
  return Made && (Made->Is == Op::Define || Made->Is == Op::Group)
             ? F.Build.statement(Op::Block, S, Made)
             : Made;
}

/// Whether a jump from outside \p S may lead into it.
static bool mayBeEntered(const Stmt *S) {
  bool Found = false;
  walk(S, [&](const Stmt *Node) {
    Found |= isa<LabelStmt, SwitchCase>(Node);
    return !Found && !isa<Expr>(Node);
  });
  return Found;
}

static Code lowerIf(Frame &F, const IfStmt *If) {
  const Code Init = lowerStatement(F, If->getInit());
  const Code Variable = lowerStatement(F, If->getConditionVariableDeclStmt());
  const Code Condition =
      If->getCond()
          ? lowerCondition(F, If->getCond())
          : F.Build.constant(If, F.Build.Bool, If->isNegatedConsteval());
  const std::optional<bool> Holds = truthOf(Condition);
  const Code Branch =
      Holds && !mayBeEntered(*Holds ? If->getElse() : If->getThen())
          ? lowerSubstatement(F, *Holds ? If->getThen() : If->getElse())
          : F.Build.statement(Op::If, If,
                              {Condition, lowerSubstatement(F, If->getThen()),
                               lowerSubstatement(F, If->getElse())});
  // The arm of a constant test is not the whole of what the user wrote here.
  if (Holds && Branch && Branch->Is != Op::If && !Init && !Variable)
    return F.Build.statement(Op::Block, If, Branch);
  return inScope(F, If, {Init, Variable, Branch});
}

static Code lowerSwitch(Frame &F, const SwitchStmt *Switch) {
  const Code Init = lowerStatement(F, Switch->getInit());
  const Code Variable =
      lowerStatement(F, Switch->getConditionVariableDeclStmt());
  SmallVector<Code, 16> Operands{lowerValue(F, Switch->getCond())};
  const Code Body = lowerSubstatement(F, Switch->getBody());
  Operands.push_back(Body ? Body : F.Build.statement(Op::Block, Switch));
  for (const SwitchCase *Each = Switch->getSwitchCaseList(); Each;
       Each = Each->getNextSwitchCase()) {
    SmallVector<Code, 2> Bounds;
    if (const auto *Case = dyn_cast<CaseStmt>(Each))
      Bounds = {lowerValue(F, Case->getLHS()),
                Case->getRHS() ? lowerValue(F, Case->getRHS()) : nullptr};
    ir::Node *Made = F.Build.statement(Op::Case, Each, Bounds);
    Made->Number = F.labelNumber(Each);
    Operands.push_back(Made);
  }
  return inScope(F, Switch,
                 {Init, Variable,
                  F.Build.statement(
                      Op::Switch, Switch, Operands,
                      Switch->isAllEnumCasesCovered() ? ir::CoversEnum : 0)});
}

/// GoogleTest's `ASSERT_EQ` and its kin leave by `return AssertHelper() =
/// text`.
static bool reportsFailedTest(const Expr *Returned) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Returned->IgnoreImplicit());
  return Call && Call->getDirectCallee() &&
         models::outermostNamespace(Call->getDirectCallee()) == "testing";
}

static Code lowerReturn(Frame &F, const ReturnStmt *Return) {
  Builder &Build = F.Build;
  const Expr *Given = Return->getRetValue();
  const ir::Type *Of = F.Lowered.Of;
  if (!Given)
    return Build.statement(Op::Return, Return, {nullptr});
  if (!Of->isAggregate()) {
    ir::Node *Made = Build.statement(Op::Return, Return,
                                     Of->isReference() ? lowerAddress(F, Given)
                                                       : lowerValue(F, Given));
    Made->Flags |= reportsFailedTest(Given) ? ir::FailsTest : 0;
    return Made;
  }
  const Code Result = Build.make(Op::Result, Return, Build.pointerTo(Of));
  const VarDecl *Named = Return->getNRVOCandidate();
  if (!Named || !Named->isNRVOVariable())
    return Build.statement(
        Op::Return, Return,
        lowerInitializer(F, Result, F.Definition->getReturnType(), Given));
  // Compilers build such a variable where the caller wants it.
  const ir::Variable *Moved = F.local(Named);
  ir::Node *Made = Build.statement(Op::Return, Return,
                                   Build.copy(Given, Result, Given,
                                              Build.addressOf(Given, Moved), Of,
                                              ir::Initializes));
  Made->Named = Moved;
  return Made;
}

static Code lowerTry(Frame &F, const CXXTryStmt *Try) {
  SmallVector<Code, 4> Parts{lowerBlock(F, Try->getTryBlock())};
  for (unsigned Index = 0; Index < Try->getNumHandlers(); ++Index) {
    const CXXCatchStmt *Catch = Try->getHandler(Index);
    ir::Node *Made = F.Build.statement(
        Op::Handler, Catch, lowerStatement(F, Catch->getHandlerBlock()));
    if (const QualType Caught = Catch->getCaughtType(); !Caught.isNull())
      Made->Source = F.Build.type(Caught.getNonReferenceType());
    Parts.push_back(Made);
  }
  return F.Build.statement(Op::Try, Try, Parts);
}

static Code lowerAssembly(Frame &F, const GCCAsmStmt *Assembly) {
  SmallVector<Code, 8> Operands;
  auto Add = [&](const Expr *Given, const std::string &Constraint,
                 bool IsOutput) {
    ir::Node *Made = lowerArgument(
        F, Given,
        IsOutput ? F.context().getLValueReferenceType(F.context().DependentTy)
                 : QualType());
    Made->Text = F.Owner.keep(Constraint);
    Operands.push_back(Made);
  };
  for (unsigned I = 0; I < Assembly->getNumOutputs(); ++I)
    Add(Assembly->getOutputExpr(I), Assembly->getOutputConstraint(I), true);
  for (unsigned I = 0; I < Assembly->getNumInputs(); ++I)
    Add(Assembly->getInputExpr(I), Assembly->getInputConstraint(I), false);
  ir::Node *Made = F.Build.statement(Op::Asm, Assembly, Operands);
  Made->Number = Assembly->getNumOutputs();
  Made->Text = F.Owner.keep(Assembly->getAsmString());
  return Made;
}

Code lowerStatement(Frame &F, const Stmt *S) {
  if (!S)
    return nullptr;
  Builder &Build = F.Build;
  Nested Level(F);
  if (const Code Rest = Level.cutOff(S))
    return Rest;
  if (const auto *E = dyn_cast<Expr>(S))
    return Build.statement(Op::Evaluate, S, lowerEffects(F, E));
  if (isLoop(S))
    return lowerLoop(F, S);
  switch (S->getStmtClass()) {
  case Stmt::NullStmtClass:
    return nullptr;
  case Stmt::CompoundStmtClass:
    return lowerBlock(F, cast<CompoundStmt>(S));
  case Stmt::DeclStmtClass:
    return lowerDeclarations(F, cast<DeclStmt>(S));
  case Stmt::IfStmtClass:
    return lowerIf(F, cast<IfStmt>(S));
  case Stmt::SwitchStmtClass:
    return lowerSwitch(F, cast<SwitchStmt>(S));
  case Stmt::ReturnStmtClass:
    return lowerReturn(F, cast<ReturnStmt>(S));
  case Stmt::BreakStmtClass:
    return Build.statement(Op::Break, S);
  case Stmt::ContinueStmtClass:
    return Build.statement(Op::Continue, S);
  case Stmt::GotoStmtClass: {
    ir::Node *Made = Build.statement(Op::Goto, S);
    Made->Number = F.labelNumber(cast<GotoStmt>(S)->getLabel());
    return Made;
  }
  case Stmt::LabelStmtClass:
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass: {
    SmallVector<Code, 4> Parts;
    addStatement(F, S, Parts);
    return Build.statement(Op::Group, S, Parts);
  }
  case Stmt::CXXTryStmtClass:
    return lowerTry(F, cast<CXXTryStmt>(S));
  case Stmt::AttributedStmtClass:
    // Nothing may be inserted between `#pragma unroll` and its loop.
    if (const Code Inner =
            lowerStatement(F, cast<AttributedStmt>(S)->getSubStmt()))
      return Build.statement(Op::Group, S, Inner);
    return nullptr;
  case Stmt::GCCAsmStmtClass:
    return lowerAssembly(F, cast<GCCAsmStmt>(S));
  default:
    break;
  }
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
    return Directive->hasAssociatedStmt()
               ? lowerStatement(F, Directive->getRawStmt())
               : nullptr;
  return Build.unknown(S, Build.Void, S->getStmtClassName());
}

/// The address of what \p Part initializes.
static Code partInitializedBy(Frame &F, const CXXCtorInitializer *Part) {
  const Expr *At = Part->getInit();
  TypeTable &Types = F.Owner.Types;
  Code Address = F.self(At);
  if (const IndirectFieldDecl *Nested = Part->getIndirectMember())
    for (const NamedDecl *Link : Nested->chain())
      Address = F.Build.member(At, Address, Types.field(cast<FieldDecl>(Link)));
  else if (Part->isMemberInitializer())
    Address = F.Build.member(At, Address, Types.field(Part->getMember()));
  else if (Part->isBaseInitializer())
    Address = F.Build.member(
        At, Address,
        Types.base(cast<CXXMethodDecl>(F.Definition)->getParent(),
                   Part->getTypeSourceInfo()->getType()));
  return Address;
}

Code lowerBody(Frame &F) {
  const Stmt *Body = F.Definition->getBody();
  SmallVector<Code, 8> Parts;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F.Definition))
    for (const CXXCtorInitializer *Part : Constructor->inits()) {
      const Expr *Init = Part->getInit();
      const QualType Type = Part->getAnyMember()
                                ? Part->getAnyMember()->getType()
                                : Part->getTypeSourceInfo()->getType();
      const Code Address = partInitializedBy(F, Part);
      if (const Code Made = lowerInitializer(F, Address, Type, Init))
        Parts.push_back(F.Build.statement(Op::Evaluate, Init, Made));
      if (const ir::Type *Of = F.Build.type(Type);
          Of->layout().NeedsDestruction) {
        ir::Node *Built = F.Build.statement(Op::Constructed, Init, Address);
        Built->Source = Of;
        Parts.push_back(Built);
      }
    }
  Parts.push_back(lowerStatement(F, Body));
  return inScope(F, Body, Parts);
}

} // namespace cudatidy::lower
