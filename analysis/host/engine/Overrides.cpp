#include "analysis/host/engine/Overrides.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cudatidy::host {

const ir::Function *onlyOverrideOf(const ir::Function &Method,
                                   const ir::Unit &Code) {
  if (!Method.IsPure || !Method.IsUserCode || Method.IsTemplate)
    return nullptr;
  llvm::SmallPtrSet<const ir::Function *, 2> Found;
  auto Consider = [&](const ir::Function &Each) {
    if (const ir::Function *Final =
            Each.Class && !Each.IsTemplate
                ? ir::finalOverrider(Method, *Each.Class)
                : nullptr;
        Final && !Final->IsPure && ir::pathToBase(*Final->Class, *Method.Class))
      Found.insert(Final);
  };
  for (const ir::Definition &Each : Code.Functions)
    if (Each.Defined->Name == Method.Name)
      Consider(*Each.Defined);
  if (Code.Others && Found.size() < 2) {
    const ir::Project::Users Elsewhere = Code.Others->usersOf(Method, true);
    if (!Elsewhere.AreAll)
      return nullptr;
    for (const ir::Function *Each : Elsewhere.Functions)
      Consider(*Each);
  }
  return Found.size() == 1 ? *Found.begin() : nullptr;
}

} // namespace cudatidy::host
