#include "checks/Registry.h"
#include "checks/CudaCheck.h"
#include "clang-tidy/ClangTidyModule.h"

namespace cudatidy {

void registerChecks(clang::tidy::ClangTidyCheckFactories &Factories) {
#define CHECK(Name, Id, Usual) Factories.registerCheckFactory(Name, create##Id);
#include "checks/Checks.def"
}

llvm::ArrayRef<llvm::StringLiteral> checkNames() {
  static constexpr llvm::StringLiteral Names[] = {
#define CHECK(Name, Id, Usual) Name,
#include "checks/Checks.def"
  };
  return Names;
}

} // namespace cudatidy
