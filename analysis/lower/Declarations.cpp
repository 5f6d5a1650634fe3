#include "analysis/lower/Declarations.h"
#include "analysis/lower/Module.h"
#include "analysis/models/DeviceBuiltins.h"
#include "analysis/models/Standard.h"
#include "analysis/models/Toolkit.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace cudatidy::lower {

const APValue *constantOf(const VarDecl *Variable) {
  const QualType Type = Variable->getType();
  if (!Type.isConstQualified() || Type.isVolatileQualified() ||
      isa<ParmVarDecl>(Variable))
    return nullptr;
  const Expr *Init = Variable->getAnyInitializer(Variable);
  return Init && !Init->isValueDependent() && !Type->isDependentType()
             ? Variable->evaluateValue()
             : nullptr;
}

std::optional<int64_t> numberIn(const APValue &Held, const ir::Type &Type) {
  if (Held.isInt() && Type.isInteger())
    return symbolic::wrap(Held.getInt().extOrTrunc(64).getZExtValue(),
                          Type.number());
  if (!Held.isFloat() || Type.Is != ir::Type::Float)
    return std::nullopt;
  llvm::APFloat Real = Held.getFloat();
  bool IsRounded = false;
  Real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven,
               &IsRounded);
  return symbolic::bitsOf(Real.convertToDouble(), Type.number());
}

static bool isNoThrow(const FunctionDecl *Function) {
  const auto *Type = Function->getType()->getAs<FunctionProtoType>();
  return isa<CXXDestructorDecl>(Function) ||
         (Type && !isUnresolvedExceptionSpec(Type->getExceptionSpecType()) &&
          Type->isNothrow());
}

static bool isDefinedElsewhere(const FunctionDecl *Function) {
  return Function->isUserProvided() && !Function->isImplicit() &&
         !Function->isPureVirtual() && !Function->isDefined() &&
         (!patternOf(Function)->isDefined() ||
          Function->getTemplateSpecializationKind() ==
              TSK_ExplicitInstantiationDeclaration);
}

static ir::Function::Assignment assignmentOf(OverloadedOperatorKind Operator) {
  using Assignment = ir::Function::Assignment;
  if (Operator == OO_Equal)
    return Assignment::Replaces;
  return CXXOperatorCallExpr::isAssignmentOp(Operator) ||
                 Operator == OO_PlusPlus || Operator == OO_MinusMinus
             ? Assignment::Updates
             : Assignment::None;
}

void DeclarationTable::describeMethod(ir::Function &Made,
                                      const CXXMethodDecl *Method) {
  using Role = ir::Function::Role;
  Made.Class =
      Owner.Types.of(Owner.context().getCanonicalTagType(Method->getParent()));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method)) {
    Made.Does = Role::Constructor;
    Made.IsCopyConstructor = Constructor->isCopyConstructor();
    Made.IsMoveConstructor = Constructor->isMoveConstructor();
  } else if (Method->isImplicitObjectMemberFunction()) {
    Made.Does =
        isa<CXXDestructorDecl>(Method) ? Role::Destructor : Role::Method;
  }
  Made.IsConst = Method->isConst();
  Made.IsVirtual = Method->isVirtual();
  Made.IsPure = Method->isPureVirtual();
  if (Made.IsVirtual)
    Made.Overrides = Owner.keep<const ir::Function *>(llvm::map_to_vector(
        Method->getCanonicalDecl()->overridden_methods(),
        [&](const CXXMethodDecl *Each) { return function(Each); }));
}

const ir::Function *DeclarationTable::function(const FunctionDecl *Declared) {
  const FunctionDecl *First = Declared->getCanonicalDecl();
  if (const ir::Function *Found = Functions.lookup(First))
    return Found;
  Declared = First->getDefinition() ? First->getDefinition() : First;

  auto *Made = Owner.create<ir::Function>();
  Functions[First] = Made;
  Owner.name(*Made, Declared, Declared->getReturnType());
  Made->Loader = &Owner;
  SmallVector<const ir::Variable *> Parameters;
  for (const ParmVarDecl *Each : Declared->parameters())
    Parameters.push_back(inFrame(Each, Each->getType(), ir::Storage::Parameter,
                                 Parameters.size()));
  Made->Parameters = Owner.keep<const ir::Variable *>(Parameters);
  Made->RequiredArguments = Declared->getMinRequiredArguments();
  Made->Assigns = assignmentOf(Declared->getOverloadedOperator());
  Made->IsUserCode =
      Owner.program().isUserCode(Declared) &&
      (!Declared->getBuiltinID() || Declared->doesThisDeclarationHaveABody());
  Made->IsUserProvided = Declared->isUserProvided() && !Declared->isImplicit();
  Made->IsDefinedElsewhere = Made->IsUserCode && isDefinedElsewhere(Declared);
  Made->IsKernel = isKernel(Declared);
  Made->RunsOnHost = runsOnHost(Declared);
  Made->RunsOnDevice = runsOnDevice(Declared);
  Made->IsMain = Declared->isMain();
  Made->IsExternC = Declared->isExternC();
  Made->IsNoReturn = Declared->getMostRecentDecl()->isNoReturn();
  Made->IsNoThrow = isNoThrow(Declared);
  Made->IsTemplate = Declared->isDependentContext();
  Made->IsCallOperator = Declared->getOverloadedOperator() == OO_Call;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Declared))
    describeMethod(*Made, Method);
  if (Made->IsUserCode)
    Owner.Nameable.push_back(Made);
  return Made;
}

const ir::Function *DeclarationTable::containerMethod(models::Model Does) {
  for (const auto &[Known, Model] : ContainerMethods)
    if (Model == Does)
      return Known;
  auto *Made = Owner.create<ir::Function>();
  const ASTContext &Context = Owner.context();
  const bool IsSize = Does == models::Model::Size;
  Made->Name = IsSize ? "size" : "data";
  Made->Of = Owner.Types.of(IsSize ? Context.getSizeType() : Context.VoidPtrTy);
  Made->Class = Owner.Types.of({});
  Made->Does = ir::Function::Role::Method;
  Made->IsConst = true;
  Made->Loader = &Owner;
  ContainerMethods[Made] = Does;
  return Made;
}

/// A bound may be a long calculation, which is why it is not made with the
/// function.
static void describeLaunchBound(ir::Description &Made,
                                const FunctionDecl *Kernel) {
  const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return;
  Made.LaunchBoundLoc = Bounds->getLocation();
  if (const auto Most = Bounds->getMaxThreads()->getIntegerConstantExpr(
          Kernel->getASTContext());
      Most && Most->isStrictlyPositive())
    Made.LaunchBound = Most->getLimitedValue(models::MaxThreadsPerBlock);
}

static void describeCluster(ir::Description &Made, const FunctionDecl *Kernel) {
  const auto *Shape = Kernel->getAttr<CUDAClusterDimsAttr>();
  if (!Shape)
    return;
  const Expr *Axes[] = {Shape->getX(), Shape->getY(), Shape->getZ()};
  for (auto [Size, Given] : llvm::zip(Made.Cluster, Axes)) {
    const auto Number =
        Given && !Given->isValueDependent()
            ? Given->getIntegerConstantExpr(Kernel->getASTContext())
            : std::nullopt;
    Size = Number ? Number->getLimitedValue(UINT8_MAX) : !Given;
  }
}

const ir::Description &
DeclarationTable::describe(const ir::Function &Function) {
  auto *Made = Owner.create<ir::Description>();
  const FunctionDecl *Declared = Owner.Syntax.of(&Function);
  if (!Declared) {
    Made->Standard = ContainerMethods.lookup(&Function);
    return *Made;
  }
  Made->Api = Owner.api().find(Declared);
  describeLaunchBound(*Made, Declared);
  describeCluster(*Made, Declared);
  SmallVector<int64_t> Numbers;
  if (const auto *List = Declared->getTemplateSpecializationArgs())
    for (const TemplateArgument &Each : List->asArray())
      if (Each.getKind() == TemplateArgument::Integral)
        Numbers.push_back(Each.getAsIntegral().extOrTrunc(64).getSExtValue());
  Made->TemplateNumbers = Owner.keep<int64_t>(Numbers);
  Made->IsStreamOutput = models::isStreamOutput(Declared);
  Made->IsTest = models::isTest(Declared);
  if (Function.IsUserCode)
    return *Made;
  Made->OnDevice = models::deviceBuiltin(Declared);
  if (!Function.IsTemplate)
    Made->Standard = models::modelOf(Declared);
  Made->KeepsNoPointer = models::keepsNoPointer(Declared);
  Made->IsHostAlgorithm = models::isHostAlgorithm(Declared);
  Made->MayWaitForDevice = models::mayWaitForDevice(Declared);
  Made->IsStandard = models::isStandard(Declared);
  Made->IsTemplateLibrary = models::isTemplateLibrary(Declared);
  return *Made;
}

ArrayRef<const ir::Function *>
DeclarationTable::methodsOf(const ir::Type &Record) {
  const QualType Written = Owner.Syntax.of(&Record);
  const CXXRecordDecl *Class =
      Written.isNull() ? nullptr : Written->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return {};
  SmallVector<const ir::Function *> Methods;
  for (const Decl *Member : Class->getDefinition()->decls()) {
    const FunctionDecl *Method = Member->getAsFunction();
    // A generic lambda that is used in one way is as good as a plain one.
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
        Template && llvm::hasSingleElement(Template->specializations()) &&
        Template->specializations().begin()->hasBody())
      Method = *Template->specializations().begin();
    if (isa_and_nonnull<CXXMethodDecl>(Method))
      Methods.push_back(function(Method));
  }
  return Owner.keep<const ir::Function *>(Methods);
}

ir::Variable *DeclarationTable::inFrame(const ValueDecl *Declared,
                                        QualType Type, ir::Storage Lives,
                                        unsigned Index) {
  auto *Made = Owner.create<ir::Variable>();
  Owner.name(*Made, Declared, Type);
  Made->Lives = Lives;
  Made->Index = Index;
  Made->IsAlias = Made->Of->isReference() ||
                  (Lives == ir::Storage::Parameter && Made->Of->isAggregate());
  Made->HasCleanup = Declared && Declared->hasAttr<CleanupAttr>();
  return Made;
}

void DeclarationTable::addContents(const APValue &Held, QualType Type,
                                   int64_t Offset,
                                   SmallVectorImpl<ir::ConstantPart> &Parts) {
  const ir::Type *Lowered = Owner.Types.of(Type);
  if (const std::optional<int64_t> Number = numberIn(Held, *Lowered))
    Parts.push_back({Offset, Lowered, *Number});
  else if (Held.isStruct() && Lowered->Is == ir::Type::Record)
    for (const FieldDecl *Member : Type->getAsRecordDecl()->fields())
      if (!Member->isBitField())
        addContents(Held.getStructField(Member->getFieldIndex()),
                    Member->getType(),
                    Offset + Owner.Types.field(Member)->Offset, Parts);
}

const ir::Variable *DeclarationTable::global(const VarDecl *Declared) {
  // Kernels often give their dynamic shared memory one name, which makes it one
  // variable to Clang. Each is to be spoken of by its own declaration.
  const bool IsDynamic =
      Declared->hasAttr<CUDASharedAttr>() && Declared->hasExternalStorage();
  const VarDecl *First = IsDynamic ? Declared : Declared->getCanonicalDecl();
  if (const ir::Variable *Found = Globals.lookup(First))
    return Found;
  // A later declaration may complete the type of an array.
  if (!IsDynamic)
    Declared = First->getMostRecentDecl();
  auto *Made = Owner.create<ir::Variable>();
  Owner.name(*Made, Declared, Declared->getType());
  Made->Lives = !Declared->hasAttr<CUDASharedAttr>() ? ir::Storage::Global
                : Declared->hasExternalStorage() ? ir::Storage::DynamicShared
                                                 : ir::Storage::Shared;
  Made->IsOnDevice = livesOnDevice(Declared);
  Made->IsManaged = isManaged(Declared);
  Made->IsStaticLocal = Declared->isStaticLocal();
  Made->IsExternallyVisible = Declared->isExternallyVisible();
  if (hasSize(Declared->getType()) && !Declared->hasDependentAlignment())
    Made->Alignment = Owner.context().getDeclAlign(Declared).getQuantity();
  SmallVector<ir::ConstantPart> Parts;
  if (const APValue *Held =
          Declared->getType()->isArrayType() ? nullptr : constantOf(Declared))
    addContents(*Held, Declared->getType(), 0, Parts);
  Made->Contents = Owner.keep<ir::ConstantPart>(Parts);
  if (Made->Lives == ir::Storage::Global)
    Owner.Nameable.push_back(Made);
  return Globals[First] = Made;
}

} // namespace cudatidy::lower
