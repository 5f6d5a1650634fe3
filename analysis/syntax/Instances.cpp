#include "analysis/syntax/Instances.h"
#include "analysis/Budgets.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cudatidy {

void Reach::add(const FunctionDecl *Function) {
  for (SmallVector<const FunctionDecl *> Pending{Function}; !Pending.empty();)
    if (const FunctionDecl *Next = Pending.pop_back_val();
        Seen.insert(Next).second)
      walk(Next, [&](const Stmt *Node) {
        ++Nodes;
        // A kernel that is launched from here has a share of its own.
        llvm::copy_if(Code.usedIn(Node), std::back_inserter(Pending),
                      std::not_fn(isKernel));
        return true;
      });
}

static llvm::SetVector<FunctionDecl *> spreadOut(ArrayRef<FunctionDecl *> All) {
  llvm::SetVector<FunctionDecl *> Order;
  Order.insert_range(All.take_front());
  Order.insert_range(All.take_back());
  for (size_t Stride = llvm::bit_floor(All.size()); Stride; Stride /= 2)
    for (size_t Index = 0; Index < All.size(); Index += Stride)
      Order.insert(All[Index]);
  return Order;
}

Instances sampleInstances(const FunctionTemplateDecl *Kernel,
                          const UserCode &Code,
                          llvm::function_ref<void(FunctionDecl *)> Prepare) {
  const auto All = llvm::filter_to_vector(
      Kernel->specializations(), [](const FunctionDecl *Each) {
        return Each->isTemplateInstantiation() && Each->isDefined();
      });
  Instances Sample;
  Reach Size(Code);
  for (FunctionDecl *Instance : spreadOut(All)) {
    const bool HasRoom =
        Size.nodes() < budget::NodesPerTemplate * Code.kernelEffort();
    if (HasRoom && Prepare)
      Prepare(Instance);
    const FunctionDecl *Definition = Instance->getDefinition();
    if (!Definition)
      continue;
    if (HasRoom && Definition->getBody()) {
      Size.add(Definition);
      Sample.Taken.push_back(Definition);
    } else {
      Sample.LeftOut.push_back(Definition);
    }
  }
  return Sample;
}

} // namespace cudatidy
