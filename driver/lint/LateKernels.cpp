// Clang takes a function whose body is marked as skipped for defined, and
// leaves it alone.

#include "driver/lint/LateKernels.h"
#include "analysis/syntax/Instances.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::lint {

void LateKernels::InstantiationRequested(const ValueDecl *Wanted) {
  auto *Kernel = const_cast<FunctionDecl *>(dyn_cast<FunctionDecl>(Wanted));
  if (IsOver || !Kernel || !isKernel(Kernel) || !Kernel->getPrimaryTemplate() ||
      Kernel->isDefined() || !patternOf(Kernel)->hasBody() ||
      Kernel->getTemplateSpecializationKind() ==
          TSK_ExplicitInstantiationDeclaration)
    return;
  Kernel->setHasSkippedBody();
  PutOff.insert(Kernel);
  Templates.insert(Kernel->getPrimaryTemplate()->getCanonicalDecl());
}

void LateKernels::instantiateSample(Sema &Actions, unsigned KernelEffort) {
  IsOver = true;
  // Clang lets go of the file's scope at its end, but declares builtins there.
  const llvm::SaveAndRestore Reopened(Actions.TUScope, Actions.getCurScope());
  const UserCode Code(Actions.getASTContext(), KernelEffort);
  for (const FunctionTemplateDecl *Template : Templates)
    if (Code.isUserCode(Template))
      sampleInstances(Template, Code, [&](FunctionDecl *Kernel) {
        if (!PutOff.erase(Kernel))
          return;
        Kernel->setHasSkippedBody(false);
        Actions.InstantiateFunctionDefinition(
            Kernel->getPointOfInstantiation(), Kernel,
            /*Recursive=*/true, /*DefinitionRequired=*/false,
            /*AtEndOfTU=*/true);
      });
}

} // namespace cudatidy::lint
