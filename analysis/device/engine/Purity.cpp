#include "analysis/device/engine/Purity.h"
#include "analysis/Budgets.h"
#include "analysis/device/engine/Types.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

using ir::Op;
using Role = ir::Function::Role;

/// Whether \p Address is in an object that \p Within owns or is building.
static bool isOwn(const ir::Node &Address, const ir::Function &Within) {
  if (Address.Is == Op::Member || (Address.Is == Op::Offset && Address.Source))
    return isOwn(*Address[0], Within);
  if (const ir::Variable *Named = Address.variable())
    return Named->isInFrame() && !Named->IsAlias;
  return Address.Is == Op::Result ||
         (Address.Is == Op::This && Within.Does == Role::Constructor);
}

bool Purity::hasEffect(const ir::Node &Each, const ir::Function &Within) {
  switch (Each.Is) {
  case Op::Store:
  case Op::Update:
  case Op::Copy:
  case Op::Clear:
  case Op::Havoc:
    return !isOwn(*Each[0], Within);
  case Op::Define:
  case Op::Temporary:
    return Each.variable()->Of->isAggregate() &&
           Each.variable()->Of->layout().NeedsDestruction;
  case Op::Call: {
    const ir::Function *Callee = Each.function();
    if (!Callee || Each.has(ir::IsVirtual) || !Callee->body())
      return true;
    const ir::Node *Built =
        Callee->Does == Role::Constructor && Each.has(ir::HasObject)
            ? (*Each.arguments().front())[0]
            : Each.result();
    return (Built && !isOwn(*Built, Within)) || !isPure(*Callee);
  }
  default:
    return llvm::is_contained({Op::Asm, Op::Unknown, Op::Launch, Op::Allocate,
                               Op::Delete, Op::Destroy, Op::Throw},
                              Each.Is);
  }
}

bool Purity::isPure(const ir::Function &Callee) {
  // A function that is met again on the way counts as not pure.
  if (const auto [Entry, IsNew] = Pure.try_emplace(&Callee, false); !IsNew)
    return Entry->second;
  if (Depth > budget::device::CallDepth || Callee.body()->MayLackDeviceCode)
    return false;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  bool Found = false;
  ir::walk(Callee.body()->Code, [&](const ir::Node &Each) {
    return !(Found = Found || hasEffect(Each, Callee));
  });
  return Pure[&Callee] = !Found;
}

bool Purity::isInert(const ir::Function &Callee) {
  if (const auto Known = Inert.find(&Callee); Known != Inert.end())
    return Known->second;
  const ir::Type &Made =
      Callee.Does == Role::Constructor ? *Callee.Class : *Callee.Of;
  const auto Leaves = Made.isAggregate() ? leavesOf(Made) : std::nullopt;
  const bool IsInert = Leaves && Leaves->empty() && isPure(Callee);
  return Inert[&Callee] = IsInert;
}

} // namespace cudatidy::device
