#include "analysis/lower/Calls.h"
#include "analysis/lower/Dependent.h"
#include "analysis/lower/Initialization.h"
#include "analysis/lower/Intrinsics.h"
#include "analysis/syntax/Sizes.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

namespace cudatidy::lower {

Code lowerCoordinate(Frame &F, const Expr *At, models::DeviceOp Of,
                     unsigned Axis) {
  ir::Node *Made =
      F.Build.make(Op::Coordinate, At, F.Build.type(F.context().UnsignedIntTy));
  Made->Detail = uint8_t(Of);
  Made->Number = Axis;
  return Made;
}

Code passAddress(Frame &F, const Stmt *At, QualType Type, Code Address) {
  return F.Build.make(Op::Argument, At,
                      F.Owner.Types.referenceTo(F.Build.type(Type)), Address);
}

ir::Node *lowerArgument(Frame &F, const Expr *Given, QualType Declared) {
  Builder &Build = F.Build;
  QualType Type = typeOf(Given, F.context());
  if (!Declared.isNull() && Declared->isReferenceType()) {
    if (Declared->isRValueReferenceType() ||
        Declared->getPointeeType().isConstQualified())
      Type.addConst();
    return Build.make(Op::Argument, Given,
                      F.Owner.Types.referenceTo(Build.type(Type)),
                      lowerAddress(F, Given));
  }
  if (Type->isArrayType())
    Type = F.context().getArrayDecayedType(Type);
  const ir::Type *Of = Build.type(Type);
  if (!Of->isAggregate())
    return Build.make(Op::Argument, Given, Of, lowerValue(F, Given));
  return Build.make(Op::Argument, Given, Build.type(Type.withConst()),
                    F.inTemporary(Given, Type, [&](Code Address) {
                      return lowerInitializer(F, Address, Type, Given);
                    }));
}

static ir::SizeForm sizeFormOf(Frame &F, const Expr *Size) {
  const SizeSpelling Spelling = spellingOf(Size, F.Definition, F.Owner.Uses);
  if (!Spelling.Sizeofs.empty())
    return ir::SizeForm::WithSizeof;
  if (Spelling.IsOpaque || Spelling.Literal != 1)
    return ir::SizeForm::Unknown;
  return Spelling.HasParameter ? ir::SizeForm::ParameterCount
                               : ir::SizeForm::Count;
}

static void addArguments(Frame &F, const FunctionDecl *Callee,
                         ArrayRef<const Expr *> Written,
                         SmallVectorImpl<Code> &Operands) {
  const models::Function *Row = F.Owner.api().find(Callee);
  for (const auto [Index, Given] : llvm::enumerate(Written)) {
    QualType Declared;
    if (Callee && Index < Callee->getNumParams())
      Declared = Callee->getParamDecl(Index)->getType();
    else if (!Callee && Given->isGLValue())
      Declared = F.context().getLValueReferenceType(F.context().DependentTy);
    ir::Node *Made = lowerArgument(F, Given, Declared);
    if (Row && Row->argument(models::Role::Bytes) == Index)
      Made->Detail = uint8_t(sizeFormOf(F, Given));
    Operands.push_back(Made);
  }
  // A call in a template as written lacks its default arguments:
  //   void check(cudaError_t status, bool isFatal = true);
  //   check(cudaMalloc(&data, n * sizeof(T)));
  if (Callee && Written.size() < Callee->getNumParams())
    for (const ParmVarDecl *Rest :
         Callee->parameters().drop_front(Written.size())) {
      if (!Rest->hasDefaultArg() || Rest->hasUnparsedDefaultArg() ||
          Rest->hasUninstantiatedDefaultArg())
        return;
      Operands.push_back(
          lowerArgument(F, Rest->getDefaultArg(), Rest->getType()));
    }
}

static ArrayRef<const Expr *> argumentsOf(const CallExpr *Call) {
  return {Call->getArgs(), Call->getNumArgs()};
}

static Code lowerLaunch(Frame &F, const CUDAKernelCallExpr *Launch) {
  const FunctionDecl *Kernel = calleeOf(Launch);
  SmallVector<Code, 16> Operands{Kernel ? nullptr
                                        : lowerValue(F, Launch->getCallee())};
  // In code that may run on the device, such as a lambda, Clang may configure
  // the launch with `cudaLaunchDevice`, which takes two pointers first.
  const ArrayRef<const Expr *> Configuration =
      argumentsOf(Launch->getConfig()).drop_while([](const Expr *Part) {
        return Part->getType()->isPointerType();
      });
  for (const Expr *Part : Configuration.take_front(4))
    Operands.push_back(lowerArgument(F, Part, {}));
  Operands.resize(5);
  for (const Expr *Given : argumentsOf(Launch))
    Operands.push_back(lowerArgument(F, Given, {}));
  ir::Node *Made = F.Build.statement(Op::Launch, Launch, Operands);
  Made->Named = Kernel ? F.use(Kernel) : nullptr;
  return Made;
}

/// In a template as written, a name of several of the user's functions could
/// mean any of them.
static const FunctionDecl *certainCalleeOf(Frame &F, const CallExpr *Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  const auto *Overloads =
      dyn_cast<OverloadExpr>(Call->getCallee()->IgnoreParenImpCasts());
  return Overloads && Overloads->getNumDecls() > 1 &&
                 F.Owner.program().definitionOf(Callee)
             ? nullptr
             : Callee;
}

/// Takes the object of a call of \p Method from \p Written, if it is there.
static Code lowerObject(Frame &F, const CallExpr *Call,
                        const CXXMethodDecl *Method,
                        ArrayRef<const Expr *> &Written) {
  const Expr *Callee = Call->getCallee()->IgnoreParens();
  const Expr *Object = nullptr;
  bool IsPointer = false;
  if (isa<CXXOperatorCallExpr>(Call)) {
    Object = Written.consume_front();
  } else if (const auto *Member = dyn_cast<MemberExpr>(Callee)) {
    Object = Member->getBase();
    IsPointer = Member->isArrow();
  } else if (const auto *Open = dyn_cast<UnresolvedMemberExpr>(Callee);
             Open && !Open->isImplicitAccess()) {
    Object = Open->getBase();
    IsPointer = Open->isArrow();
  }
  QualType Type = Object ? typeOf(Object->IgnoreParenImpCasts(), F.context())
                         : F.context().getCanonicalTagType(Method->getParent());
  if (IsPointer && isPointer(Type))
    Type = elementOf(Type);
  if (Method->isConst())
    Type.addConst();
  return passAddress(F, Object ? Object : Call, Type,
                     !Object     ? F.self(Call)
                     : IsPointer ? lowerValue(F, Object)
                                 : lowerAddress(F, Object));
}

static bool isDispatched(const CallExpr *Call, const CXXMethodDecl *Method) {
  const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
  return Method->isVirtual() && !(Member && Member->hasQualifier()) &&
         !Method->hasAttr<FinalAttr>() &&
         !Method->getParent()->isEffectivelyFinal();
}

/// A checking macro may name its argument again to word a failure:
///
///   #define CHECK(call) if (call != cudaSuccess) fail(cudaGetErrorName(call))
static int64_t macroArgumentNumber(Frame &F, const CallExpr *Call) {
  const SourceManager &Sources = F.context().getSourceManager();
  if (!Sources.isMacroArgExpansion(placeOf(Call)))
    return 0;
  return F.MacroArguments
      .try_emplace(Sources.getFileLoc(placeOf(Call)),
                   F.MacroArguments.size() + 1)
      .first->second;
}

/// The compiler can work out a constexpr function of constants, and a library's
/// may also know its answer from a type alone.
static bool mayFold(const ir::Function &Callee, const FunctionDecl *Declared,
                    ArrayRef<Code> Arguments) {
  return (Declared->isConstexpr() || Declared->getBuiltinID()) &&
         Callee.Of->isArithmetic() && llvm::all_of(Arguments, [](Code Each) {
           return (*Each)[0]->constant() || Each->isByAddress();
         });
}

Lowered lowerCall(Frame &F, const CallExpr *Call, Code Result) {
  Builder &Build = F.Build;
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call))
    return {lowerLaunch(F, Launch)};
  if (isa<CXXPseudoDestructorExpr>(Call->getCallee()->IgnoreParens()))
    return {Build.constant(Call, Build.Long, 0)};
  const FunctionDecl *Callee = certainCalleeOf(F, Call);
  if (const std::optional<Lowered> Made =
          Callee ? lowerIntrinsic(F, Call, Callee, Result) : std::nullopt)
    return *Made;

  const QualType Type = Callee && Call->isTypeDependent()
                            ? Callee->getReturnType()
                            : typeOf(Call, F.context());
  const ir::Type *Of = Build.type(Type.getNonReferenceType());
  const bool GivesPlace = Call->isGLValue() || Type->isReferenceType();
  if (!GivesPlace && Of->isAggregate() && !Result)
    return {F.inTemporary(
                Call, Type,
                [&](Code Address) { return lowerCall(F, Call, Address).Node; }),
            true};

  ArrayRef<const Expr *> Written = argumentsOf(Call);
  if (Callee && Callee->getBuiltinID() &&
      F.context().BuiltinInfo.isUnevaluated(Callee->getBuiltinID()))
    Written = {};
  SmallVector<Code, 8> Operands{
      Callee ? nullptr : lowerValue(F, Call->getCallee()), Result};
  unsigned Flags = 0;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Method && Method->isImplicitObjectMemberFunction()) {
    Operands.push_back(lowerObject(F, Call, Method, Written));
    Flags = ir::HasObject | (isDispatched(Call, Method) ? ir::IsVirtual : 0);
  } else if (Method && Method->isStatic() && isa<CXXOperatorCallExpr>(Call)) {
    Written.consume_front();
  }
  if (isa_and_nonnull<CXXDestructorDecl>(Callee)) {
    ir::Node *Made = Build.statement(Op::Destroy, Call, (*Operands.back())[0]);
    Made->Source = F.Owner.Declarations.function(Callee)->Class;
    F.useDestructorOf(Made->Source);
    return {Made};
  }
  addArguments(F, Callee, Written, Operands);

  if (Callee && !GivesPlace &&
      mayFold(*F.Owner.Declarations.function(Callee), Callee,
              ArrayRef(Operands).drop_front(2)))
    if (const Code Folded = lowerAsConstant(F, Call))
      return {Folded};
  const bool IsAddress = GivesPlace || Result;
  ir::Node *Made = Build.make(
      Op::Call, Call, IsAddress ? Build.pointerTo(Of) : Of, Operands, Flags);
  Made->Named = Callee ? F.use(Callee) : nullptr;
  if (Of->Is != ir::Type::Void)
    Made->Detail = uint8_t(F.Owner.Uses.of(Call, F.Definition));
  if (Of->Status != models::Library::None)
    Made->Number = macroArgumentNumber(F, Call);
  return {Made, IsAddress};
}

bool leavesUninitialized(const CXXConstructExpr *Construct) {
  return Construct->getConstructor()->isTrivial() &&
         Construct->getNumArgs() == 0 &&
         !Construct->requiresZeroInitialization();
}

static ArrayRef<const Expr *> argumentsOf(const CXXConstructExpr *Construct) {
  return {Construct->getArgs(), Construct->getNumArgs()};
}

Code lowerOpaqueConstruction(Frame &F, const CXXConstructExpr *Construct) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const ir::Type *Of = F.Build.type(Construct->getType());
  if (Constructor->isCopyOrMoveConstructor())
    return lowerValue(F, Construct->getArg(0));
  if (Construct->requiresZeroInitialization())
    return F.Build.constant(Construct, Of, 0);
  SmallVector<Code, 8> Operands(2);
  addArguments(F, Constructor, argumentsOf(Construct), Operands);
  ir::Node *Made = F.Build.make(Op::Call, Construct, Of, Operands);
  Made->Named = F.use(Constructor);
  return Made;
}

Code lowerConstruction(Frame &F, Code Address,
                       const CXXConstructExpr *Construct) {
  Builder &Build = F.Build;
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const QualType Type = Construct->getType();
  const ir::Type *Of = Build.type(Type);
  const Code Zeroed = Construct->requiresZeroInitialization()
                          ? Build.make(Op::Clear, Construct, Of, Address)
                          : nullptr;
  if (Constructor->isTrivial() && Construct->getNumArgs() == 0)
    return Zeroed;
  if (Of->Is == ir::Type::Array)
    return Build.make(Op::Havoc, Construct, Of, Address);
  if (const Code Made = lowerIntrinsicConstruction(F, Address, Construct))
    return Made;

  const unsigned Flags =
      Constructor->isCopyConstructor() && !Constructor->isUserProvided() &&
              Of->layout().NeedsDestruction && Of->layout().IsUserCode
          ? ir::CopiesOwner
          : 0;
  if (Constructor->isTrivial())
    return Build.copy(Construct, Address, Construct->getArg(0),
                      lowerAddress(F, Construct->getArg(0)), Of,
                      Flags | ir::Initializes);
  SmallVector<Code, 8> Operands{nullptr, nullptr,
                                passAddress(F, Construct, Type, Address)};
  addArguments(F, Constructor, argumentsOf(Construct), Operands);
  ir::Node *Made =
      Build.statement(Op::Call, Construct, Operands, Flags | ir::HasObject);
  Made->Named = F.use(Constructor);
  return Build.sequence(Construct, {Zeroed, Made});
}

Code lowerInheritedConstruction(Frame &F, Code Address,
                                const CXXInheritedCtorInitExpr *Construct) {
  Builder &Build = F.Build;
  SmallVector<Code, 8> Operands{
      nullptr, nullptr,
      passAddress(F, Construct, Construct->getType(), Address)};
  for (const ir::Variable *Each : F.Lowered.Parameters) {
    const Code Place = Build.addressOf(Construct, Each);
    Operands.push_back(Build.make(
        Op::Argument, Construct, Each->Of,
        Each->IsAlias ? Place : Build.load(Construct, Each->Of, Place)));
  }
  ir::Node *Made =
      Build.statement(Op::Call, Construct, Operands, ir::HasObject);
  Made->Named = F.use(Construct->getConstructor());
  return Made;
}

} // namespace cudatidy::lower
