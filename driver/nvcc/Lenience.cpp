// Makes Clang accept the declarations that nvcc accepts.
//
// No header can change these rules, so a frontend plugin does. Linking this
// file into a tool is enough; it acts only on files in nvcc's dialect. Clang
// has one hook between building a declaration and checking it against earlier
// ones: the attributes of `#pragma clang attribute`. The plugin pushes such an
// attribute for the whole file, and its handler mends each declaration.

#include "driver/nvcc/ImpliedTokens.h"
#include "driver/nvcc/OwnHeaders.h"
#include "driver/nvcc/Translate.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace cudatidy::nvcc {

constexpr const char *HookName = "cuda_tidy_lenience";

static bool isSameFunction(Sema &S, FunctionDecl *New, FunctionDecl *Old) {
  return !S.IsOverload(New, Old, /*UseMemberUsingDeclRules=*/false,
                       /*ConsiderCudaAttrs=*/false);
}

template <typename Space> static void copy(const Decl *From, Decl *To) {
  if (const auto *Found = From->getAttr<Space>();
      Found && !Found->isImplicit() && !To->hasAttr<Space>())
    To->addAttr(Found->clone(To->getASTContext()));
}

static void shareSpaces(const FunctionDecl *From, FunctionDecl *To) {
  copy<CUDAHostAttr>(From, To);
  copy<CUDADeviceAttr>(From, To);
  copy<CUDAGlobalAttr>(From, To);
}

static bool hasSpace(const FunctionDecl *Function) {
  return Function->hasAttr<CUDAHostAttr>() ||
         Function->hasAttr<CUDADeviceAttr>() ||
         Function->hasAttr<CUDAGlobalAttr>();
}

/// To nvcc, declarations that differ only in `__host__`, `__device__` and
/// `__global__` name one function, which has them all. To Clang they overload.
/// A library may know that and overload on purpose, so there only a declaration
/// with no space is merged, and never with one of the compiler's own.
static void mergeSpaces(Sema &S, FunctionDecl *New) {
  const DeclContext *Scope = New->getDeclContext()->getRedeclContext();
  const SourceManager &Sources = S.getSourceManager();
  const bool IsLibrary = Sources.isInSystemHeader(New->getLocation());
  if (Scope->isFunctionOrMethod() || (IsLibrary && hasSpace(New)))
    return;
  for (NamedDecl *Found : Scope->lookup(New->getDeclName()))
    if (FunctionDecl *Old = Found->getAsFunction();
        Old &&
        (IsLibrary ? hasSpace(Old) && !isInOwnHeader(Old->getLocation(), S.PP)
                   : !Sources.isInSystemHeader(Old->getLocation())) &&
        isSameFunction(S, New, Old)) {
      shareSpaces(Old, New);
      shareSpaces(New, Old);
    }
}

/// Where `x = {}` fits several operators, nvcc takes the move assignment and
/// Clang none. An `enable_if` that always holds breaks such a tie, and no
/// other.
static void preferMove(ASTContext &Context, FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && Method->isMoveAssignmentOperator() && !Method->isTemplated() &&
      !Method->getParent()->isInStdNamespace())
    Function->addAttr(EnableIfAttr::CreateImplicit(
        Context, CXXBoolLiteralExpr::Create(Context, true, Context.BoolTy, {}),
        ""));
}

/// To nvcc `blockDim` is a `dim3`, and cuRAND declares it as one. Clang gives
/// such variables types of its own.
static void keepBuiltinType(VarDecl *New) {
  if (!New->hasExternalStorage() ||
      !New->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return;
  if (const auto *Old = New->getTranslationUnitDecl()
                            ->lookup(New->getDeclName())
                            .find_first<VarDecl>())
    if (const auto *Class = Old->getType()->getAsCXXRecordDecl();
        Class && Class->getName().starts_with("__cuda_builtin_"))
      New->setType(Old->getType());
}

/// nvcc only warns when a `__host__ __device__` function calls a host function.
/// Clang drops the call if the function is sure to be emitted, and otherwise
/// keeps it and defers the error, which Lenience then forgets.
static void deferWrongSideCalls(FunctionDecl *Function) {
  if (Function->hasAttr<CUDAHostAttr>() && Function->hasAttr<CUDADeviceAttr>())
    Function->setImplicitlyInline();
}

/// nvcc never runs the constructor of a `__shared__` object. Clang refuses one
/// that would do something.
static void leaveUnconstructed(Sema &S, VarDecl *Shared) {
  if (Shared->getType()->isDependentType()) {
    // The one mark that makes instantiations skip default initialization.
    Shared->setObjCForDecl(true);
    return;
  }
  const QualType Element = S.Context.getBaseElementType(Shared->getType());
  CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (!Class || !S.isCompleteType(Shared->getLocation(), Element))
    return;
  for (CXXMethodDecl *Special : std::initializer_list<CXXMethodDecl *>{
           S.LookupDefaultConstructor(Class), S.LookupDestructor(Class)})
    if (Special)
      Special->setTrivial(true);
}

namespace {

struct Hook : ParsedAttrInfo {
  Hook() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, HookName}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *Declaration,
                                   const ParsedAttr &) const override {
    const bool IsUsers =
        !S.getSourceManager().isInSystemHeader(Declaration->getLocation());
    if (auto *Function = dyn_cast<FunctionDecl>(Declaration)) {
      mergeSpaces(S, Function);
      preferMove(S.Context, Function);
      if (IsUsers)
        deferWrongSideCalls(Function);
    } else if (!Declaration->hasAttr<CUDASharedAttr>()) {
      keepBuiltinType(cast<VarDecl>(Declaration));
    } else if (IsUsers) {
      leaveUnconstructed(S, cast<VarDecl>(Declaration));
    }
    return AttributeApplied;
  }

  void getPragmaAttributeMatchRules(
      SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &Rules,
      const LangOptions &) const override {
    Rules.append({{attr::SubjectMatchRule_function, true},
                  {attr::SubjectMatchRule_variable, true}});
  }
};

/// Offers the names in `__cuda_tidy_removed` where lookup found nothing else.
struct RemovedNames : ExternalSemaSource {
  bool LookupUnqualified(LookupResult &Result, Scope *) override {
    const IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    if (Result.isForRedeclaration() || !Name ||
        !(Name->isStr("texture") || Name->isStr("surface")))
      return false;
    ASTContext &Context = Result.getSema().Context;
    auto *Removed = Context.getTranslationUnitDecl()
                        ->lookup(&Context.Idents.get("__cuda_tidy_removed"))
                        .find_first<NamespaceDecl>();
    return Removed && Result.getSema().LookupQualifiedName(Result, Removed);
  }
};

class Lenience : public SemaConsumer {
public:
  void InitializeSema(Sema &S) override {
    Actions = &S;
    IdentifierInfo *Name = &S.Context.Idents.get(HookName);
    ParsedAttr *Attribute =
        Attributes.create(Name, SourceRange(), AttributeScopeInfo(), nullptr, 0,
                          ParsedAttr::Form::GNU());
    Attribute->setIsPragmaClangAttribute();
    S.PragmaAttributeStack.push_back(
        {SourceLocation(),
         Name,
         {{SourceLocation(),
           Attribute,
           {attr::SubjectMatchRule_function, attr::SubjectMatchRule_variable},
           true}}});
    S.addExternalSource(llvm::makeIntrusiveRefCnt<RemovedNames>());

    // Clang recovers from each of these with the tree that nvcc would build.
    for (const unsigned Id :
         {diag::err_pragma_attribute_no_pop_eof, diag::err_alignas_underaligned,
          diag::err_constexpr_var_requires_const_init,
          diag::err_typecheck_invalid_restrict_not_pointer})
      S.getDiagnostics().setSeverity(Id, diag::Severity::Ignored, {});
  }

  bool HandleTopLevelDecl(DeclGroupRef) override {
    Actions->DeclsToCheckForDeferredDiags.clear();
    return true;
  }

  /// A precompiled header passes these on before there is a Sema.
  void HandleInterestingDecl(DeclGroupRef) override {}

private:
  Sema *Actions = nullptr;
  AttributeFactory Factory;
  AttributePool Attributes{Factory};
};

struct LenienceAction : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    LangOptions &Language = Compiler.getLangOpts();
    // Allows `extern __shared__ float tile[32];`, and defines no macro by now.
    Language.GPURelocatableDeviceCode = true;
    // Allows `pointer > 0`.
    Language.DebuggerSupport = true;
    supplyImpliedTokens(Compiler);
    shieldOwnHeaders(Compiler.getPreprocessor());
    return std::make_unique<Lenience>();
  }

  /// Returning false leaves the plugin out of this compilation.
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    return Compiler.getLangOpts().CUDA &&
           llvm::is_contained(
               llvm::make_first_range(Compiler.getPreprocessorOpts().Macros),
               DialectMacro);
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const ParsedAttrInfoRegistry::Add<Hook> RegisteredHook(HookName, "");
const FrontendPluginRegistry::Add<LenienceAction>
    RegisteredAction("cuda-tidy-lenience", "Accepts what nvcc accepts.");

} // namespace
} // namespace cudatidy::nvcc
