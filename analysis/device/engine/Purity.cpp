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

static bool isEmpty(const ir::Type &Of) {
  const auto Leaves = Of.isAggregate() ? leavesOf(Of) : std::nullopt;
  return Leaves && Leaves->empty();
}

bool Purity::hasOwnEffect(const ir::Node &Each, const ir::Function *Within) {
  switch (Each.Is) {
  case Op::Store:
  case Op::Update:
  case Op::Copy:
  case Op::Clear:
  case Op::Havoc:
    return Within ? !isOwn(*Each[0], *Within)
                  : Each.Is != Op::Clear && !Each.has(ir::Initializes);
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
    return (Built && Within && !isOwn(*Built, *Within)) || !isPure(*Callee);
  }
  default:
    return llvm::is_contained({Op::Asm, Op::Unknown, Op::Launch, Op::Allocate,
                               Op::Delete, Op::Destroy, Op::Throw},
                              Each.Is);
  }
}

bool Purity::hasEffect(const ir::Node &Root, const ir::Function *Within) {
  bool Found = false;
  ir::walk(&Root, [&](const ir::Node &Each) {
    Found = Found || hasOwnEffect(Each, Within);
    return !Found;
  });
  return Found;
}

bool Purity::isPure(const ir::Function &Callee) {
  // A function that is met again on the way counts as not pure.
  if (const auto [Entry, IsNew] = Pure.try_emplace(&Callee, false); !IsNew)
    return Entry->second;
  if (Depth > budget::device::CallDepth || Callee.body()->MayLackDeviceCode)
    return false;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const bool IsPure = !hasEffect(*Callee.body()->Code, &Callee);
  return Pure[&Callee] = IsPure;
}

bool Purity::isInert(const ir::Function &Callee) {
  if (const auto Known = Inert.find(&Callee); Known != Inert.end())
    return Known->second;
  const ir::Type &Made = Callee.Does == Role::Constructor
                             ? *Callee.Class
                             : *Callee.Of->withoutReference();
  const bool IsInert = isEmpty(Made) && isPure(Callee);
  return Inert[&Callee] = IsInert;
}

bool Purity::isInert(const ir::Node &Definition) {
  const auto [Entry, IsNew] = InertDefinitions.try_emplace(&Definition);
  if (IsNew)
    Entry->second = isEmpty(*Definition.variable()->Of) &&
                    !hasEffect(*Definition[0], nullptr);
  return Entry->second;
}

} // namespace cudatidy::device
