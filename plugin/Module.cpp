// Registers the checks with whichever clang-tidy this is linked or loaded into.

#include "checks/Registry.h"
#include "clang-tidy/ClangTidyModule.h"

namespace cudatidy {
namespace {

class CudaModule : public clang::tidy::ClangTidyModule {
public:
  void
  addCheckFactories(clang::tidy::ClangTidyCheckFactories &Factories) override {
    registerChecks(Factories);
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<CudaModule>
    Registration("cuda-module", "Finds faults in CUDA code.");

} // namespace
} // namespace cudatidy
