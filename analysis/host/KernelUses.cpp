#include "analysis/host/KernelUses.h"
#include "analysis/api/DeviceBuiltins.h"
#include "clang/AST/Attr.h"

namespace cudatidy::host {
namespace {

enum class Use : uint8_t { Read, Write, Atomic, Escape };

/// The pointer or array that an address is derived from, or null.
const ValueDecl *sourceOfPlace(const Expr *E);

const ValueDecl *sourceOfPointer(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Name->getDecl();
  if (E->getType()->isArrayType())
    return sourceOfPlace(E);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->getMemberDecl();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->getOpcode() == UO_AddrOf ? sourceOfPlace(Unary->getSubExpr())
           : Unary->isIncrementDecrementOp()
               ? sourceOfPointer(Unary->getSubExpr())
               : nullptr;
  if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
    return sourceOfPointer(Sum->getRHS()->getType()->isPointerType()
                               ? Sum->getRHS()
                               : Sum->getLHS());
  return nullptr;
}

const ValueDecl *sourceOfPlace(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return sourceOfPointer(Element->getBase());
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isArrow() ? sourceOfPointer(Member->getBase())
                             : sourceOfPlace(Member->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    if (Unary->getOpcode() == UO_Deref)
      return sourceOfPointer(Unary->getSubExpr());
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && Name->getDecl()->getType()->isReferenceType() ? Name->getDecl()
                                                               : nullptr;
}

/// Whether a condition compares something that differs from thread to thread,
/// and so is no switch that turns a whole feature off.
bool isIndexGuard(const Expr *Condition) {
  const auto *Binary =
      dyn_cast<BinaryOperator>(Condition->IgnoreParenImpCasts());
  if (Binary && Binary->isLogicalOp())
    return isIndexGuard(Binary->getLHS()) && isIndexGuard(Binary->getRHS());
  if (!Binary || !Binary->isComparisonOp() ||
      !Binary->getLHS()->getType()->isIntegerType())
    return false;
  bool Varies = false;
  walk(Binary, [&](const Stmt *Node) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
        Varies |= Variable->isLocalVarDecl() && !Variable->isConstexpr();
    if (const auto *E = dyn_cast<Expr>(Node))
      if (const auto Coordinate = api::coordinateNamedBy(E))
        Varies |= Coordinate->Of == api::DeviceOp::ThreadIndex;
    return !Varies;
  });
  return Varies;
}

class Summarizer {
public:
  explicit Summarizer(const Program &Code) : Code(Code) {}

  KernelUse run(const FunctionDecl *Kernel) {
    enter(Kernel, true);
    for (bool Changed = true; Changed;) {
      Changed = false;
      for (const Flow &Each : Flows)
        Changed |= inherit(Each);
    }
    for (const VarDecl *Shared : DynamicArrays)
      if (!Result.DynamicShared)
        Result.DynamicShared = Result.Pointers.lookup(Shared).Certain;
    return std::move(Result);
  }

private:
  struct Flow {
    const ValueDecl *From, *To;
    bool IsCertain;
  };

  bool inherit(const Flow &Each) {
    const PointerUse To = Result.Pointers.lookup(Each.To);
    PointerUse &From = Result.Pointers[Each.From];
    const auto Before = std::tuple(From.Reads, From.Writes, From.Atomic,
                                   From.Escapes, From.Certain);
    From.Reads |= To.Reads;
    From.Writes |= To.Writes;
    From.Atomic |= To.Atomic;
    From.Escapes |= To.Escapes;
    if (!From.Certain && Each.IsCertain)
      From.Certain = To.Certain;
    return Before != std::tuple(From.Reads, From.Writes, From.Atomic,
                                From.Escapes, From.Certain);
  }

  void enter(const FunctionDecl *Function, bool IsCertain) {
    if (!Entered.insert(Function).second)
      return;
    Result.LacksCode |= !Code.isWhole(Function);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        if (Init->getMember())
          bind(Init->getMember(), Init->getInit(), false);
    scan(Function->getBody(), IsCertain);
  }

  void mark(const ValueDecl *Source, Use How, const Expr *At, bool IsCertain) {
    if (!Source)
      return;
    PointerUse &Marked = Result.Pointers[Source];
    Marked.Reads |= How == Use::Read;
    Marked.Writes |= How == Use::Write;
    Marked.Atomic |= How == Use::Atomic;
    Marked.Escapes |= How == Use::Escape;
    if (IsCertain && How != Use::Escape && !Marked.Certain)
      Marked.Certain = At;
  }

  /// Any pointer that \p E mentions may be written through.
  void lose(const Expr *E) {
    walk(E, [&](const Stmt *Node) {
      const auto *Part = dyn_cast<Expr>(Node);
      if (!Part || (Part->isPRValue() && Part->getType()->isFloatingType()))
        return false;
      if (isa<DeclRefExpr, MemberExpr>(Part))
        mark(sourceOfPointer(Part), Use::Escape, Part, false);
      return true;
    });
  }

  void bind(const ValueDecl *To, const Expr *From, bool IsCertain) {
    const QualType Type = To ? To->getType() : From->getType();
    const bool IsPlace = To ? Type->isReferenceType() : From->isGLValue();
    if (!IsPlace && !Type->isPointerType())
      return;
    const ValueDecl *Source =
        IsPlace ? sourceOfPlace(From) : sourceOfPointer(From);
    if (To && Source)
      Flows.push_back({Source, To, IsCertain && !isa<FieldDecl>(To)});
    else if (!IsPlace || Source || From->getType()->isPointerType())
      lose(From);
  }

  void call(const FunctionDecl *Callee, ArrayRef<const Expr *> Arguments,
            bool IsCertain) {
    const FunctionDecl *Definition = Code.definitionOf(Callee);
    const api::DeviceOp Op = Callee && !Definition
                                 ? api::deviceBuiltin(Callee).Op
                                 : api::DeviceOp::Opaque;
    Result.Prints |= IsCertain && Op == api::DeviceOp::Print &&
                     !Callee->getReturnType()->isVoidType();
    for (auto [Index, Argument] : llvm::enumerate(Arguments)) {
      const bool IsDeclared = Callee && Index < Callee->getNumParams();
      const QualType Pointee =
          IsDeclared ? Callee->getParamDecl(Index)->getType()->getPointeeType()
                     : QualType();
      if (Definition && IsDeclared)
        bind(Definition->getParamDecl(Index), Argument, IsCertain);
      else if (Index == 0 &&
               (Op == api::DeviceOp::Atomic || Op == api::DeviceOp::AtomicSwap))
        mark(sourceOfPointer(Argument), Use::Atomic, Argument, IsCertain);
      else if (!Pointee.isNull() && Pointee.isConstQualified())
        mark(Argument->isGLValue() ? sourceOfPlace(Argument)
                                   : sourceOfPointer(Argument),
             Use::Read, Argument, false);
      else
        bind(nullptr, Argument, false);
    }
    if (Definition)
      enter(Definition, IsCertain);
  }

  void scanCall(const CallExpr *Call, bool IsCertain) {
    ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(calleeOf(Call));
    const Expr *Object = nullptr;
    if (const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Call))
      Object = OnObject->getImplicitObjectArgument();
    else if (Method && isa<CXXOperatorCallExpr>(Call))
      Object = Arguments.consume_front();
    if (Object && Method)
      mark(Object->isGLValue() ? sourceOfPlace(Object)
                               : sourceOfPointer(Object),
           Method->isConst() ? Use::Read : Use::Write, Object,
           IsCertain && Method->isTrivial());
    call(calleeOf(Call), Arguments, IsCertain);
  }

  void scanAssignment(const BinaryOperator *Assignment, bool IsCertain) {
    const Expr *Target = Assignment->getLHS();
    mark(sourceOfPlace(Target), Use::Write, Target, IsCertain);
    if (Assignment->isCompoundAssignmentOp())
      mark(sourceOfPlace(Target), Use::Read, Target, IsCertain);
    else if (Target->getType()->isPointerType())
      bind(sourceOfPlace(Target) ? nullptr : sourceOfPointer(Target),
           Assignment->getRHS(), IsCertain);
  }

  void scanBranches(const Expr *Condition, const Stmt *Then, const Stmt *Else,
                    bool IsCertain) {
    bool Holds = false;
    if (Condition && !Condition->isValueDependent() &&
        Condition->EvaluateAsBooleanCondition(Holds, Code.context())) {
      scan(Holds ? Then : Else, IsCertain);
      return;
    }
    scan(Condition, IsCertain);
    IsCertain = IsCertain && Condition && isIndexGuard(Condition);
    scan(Then, IsCertain);
    scan(Else, IsCertain);
  }

  void scanDeclarations(const DeclStmt *Declarations, bool IsCertain) {
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared);
          Variable && Variable->getInit())
        bind(Variable, Variable->getInit(), IsCertain);
  }

  void scanExpression(const Expr *E, bool IsCertain) {
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
      if (Cast->getCastKind() == CK_LValueToRValue)
        mark(sourceOfPlace(Cast->getSubExpr()), Use::Read, E, IsCertain);
      if (Cast->getCastKind() == CK_PointerToIntegral)
        lose(E);
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      if (Binary->isAssignmentOp())
        scanAssignment(Binary, IsCertain);
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
      if (Unary->isIncrementDecrementOp())
        for (const Use How : {Use::Read, Use::Write})
          mark(sourceOfPlace(Unary->getSubExpr()), How, E, IsCertain);
    } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
      scanCall(Call, IsCertain);
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
      call(Construct->getConstructor(),
           {Construct->getArgs(), Construct->getNumArgs()}, IsCertain);
    } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
      for (const Expr *Part : List->inits())
        if (Part)
          bind(nullptr, Part, false);
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
      scan(Lambda->getBody(), false);
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
          Variable && Variable->hasAttr<CUDASharedAttr>() &&
          Variable->getType()->isIncompleteArrayType())
        DynamicArrays.insert(Variable);
    }
  }

  void scan(const Stmt *Root, bool IsCertain) {
    walk(Root, [&](const Stmt *Node) {
      if (const auto *If = dyn_cast<IfStmt>(Node)) {
        scan(If->getInit(), IsCertain);
        scan(If->getConditionVariableDeclStmt(), IsCertain);
        scanBranches(If->getCond(), If->getThen(), If->getElse(), IsCertain);
        return false;
      }
      if (const auto *Choice = dyn_cast<ConditionalOperator>(Node)) {
        scanBranches(Choice->getCond(), Choice->getTrueExpr(),
                     Choice->getFalseExpr(), IsCertain);
        return false;
      }
      if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
        scan(Switch->getCond(), false);
        scan(Switch->getBody(), false);
        return false;
      }
      if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
        scanDeclarations(Declarations, IsCertain);
      } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
        if (Return->getRetValue())
          bind(nullptr, Return->getRetValue(), false);
      } else if (const auto *Assembly = dyn_cast<AsmStmt>(Node)) {
        for (const Expr *Operand : Assembly->inputs())
          lose(Operand);
      } else if (const auto *E = dyn_cast<Expr>(Node)) {
        if (E->isInstantiationDependent())
          lose(E);
        scanExpression(E, IsCertain);
      }
      return !isa<UnaryExprOrTypeTraitExpr>(Node);
    });
  }

  const Program &Code;
  KernelUse Result;
  std::vector<Flow> Flows;
  llvm::DenseSet<const FunctionDecl *> Entered;
  llvm::SmallSetVector<const VarDecl *, 2> DynamicArrays;
};

} // namespace

const KernelUse &KernelUses::of(const FunctionDecl *Definition) {
  auto [Entry, IsNew] = Known.try_emplace(Definition);
  if (IsNew)
    Entry->second = Summarizer(Code).run(Definition);
  return Entry->second;
}

} // namespace cudatidy::host
