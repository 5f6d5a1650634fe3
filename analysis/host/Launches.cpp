#include "analysis/Launch.h"

namespace cudatidy {

Launches Launches::compute(Analysis &Unit) {
  Launches Result;
  for (const FunctionDecl *Function : Unit.program().functions())
    walk(Function, [&](const Stmt *Node) {
      const auto *Call = dyn_cast<CUDAKernelCallExpr>(Node);
      if (const FunctionDecl *Kernel =
              Call ? Unit.program().definitionOf(calleeOf(Call)) : nullptr) {
        Launch &Found = Result.All.emplace_back();
        Found.Kernel = Kernel;
        Found.Site = Call;
        Found.Arguments.resize(Kernel->getNumParams());
      }
      return true;
    });
  return Result;
}

} // namespace cudatidy
