#include "analysis/device/engine/Types.h"
#include "analysis/Budgets.h"
#include "llvm/ADT/Sequence.h"

namespace cudatidy::device {

static bool isAddress(const ir::Type &Of) {
  return Of.isPointer() || Of.isReference();
}

Slot::Slot(const ir::Type &Of)
    : IsPointer(isAddress(Of)), IsFloat(Of.Is == ir::Type::Float),
      IsCount(isCount(Of)), IsVolatile(Of.IsVolatile) {
  if (IsPointer) {
    Size = Alignment = AddressSize;
    return;
  }
  // A group is read through its base classes too, so it is kept in one byte.
  if (Of.Group)
    return;
  const ir::Layout &Laid = Of.layout();
  Size = Laid.Size;
  HasSize = Laid.HasSize;
  Alignment = HasSize ? Laid.Alignment : 1;
}

Slot Slot::of(const ir::Node &Access) {
  Slot Made(*Access.Of);
  Made.Alignment = std::clamp<int64_t>(Access.Number, 1, Made.Alignment);
  return Made;
}

static bool isShort(const ir::Type &Array) {
  return Array.Length && uint64_t(*Array.Length) <= budget::device::Leaves;
}

static bool addLeaves(const ir::Type &Of, int64_t Offset,
                      SmallVectorImpl<Leaf> &Leaves) {
  if (Of.Is == ir::Type::Array)
    return isShort(Of) &&
           llvm::all_of(llvm::seq(*Of.Length), [&](int64_t Index) {
             return addLeaves(*Of.Element, Offset + Index * Of.Element->size(),
                              Leaves);
           });
  if (Of.Is == ir::Type::Record)
    return llvm::all_of(Of.layout().Fields, [&](const ir::Field *Part) {
      return !Part->IsBitField &&
             addLeaves(*Part->Of, Offset + Part->Offset, Leaves);
    });
  Leaves.push_back({Offset, &Of});
  return Leaves.size() <= budget::device::Leaves;
}

std::optional<SmallVector<Leaf>> leavesOf(const ir::Type &Of) {
  SmallVector<Leaf> Leaves;
  if (!addLeaves(Of, 0, Leaves))
    return std::nullopt;
  return Leaves;
}

static void addPointers(const ir::Type &Of, int64_t Offset,
                        SmallVectorImpl<int64_t> &Offsets) {
  if (Offsets.size() >= budget::device::Leaves || !mayHoldPointer(Of))
    return;
  if (isAddress(Of) && !llvm::is_contained(Offsets, Offset))
    Offsets.push_back(Offset);
  if (Of.Is == ir::Type::Array && isShort(Of))
    for (const int64_t Index : llvm::seq(*Of.Length))
      addPointers(*Of.Element, Offset + Index * Of.Element->size(), Offsets);
  if (Of.Is == ir::Type::Record)
    for (const ir::Field *Part : Of.layout().Fields)
      addPointers(*Part->Of, Offset + Part->Offset, Offsets);
}

SmallVector<int64_t> pointersIn(const ir::Type &Of) {
  SmallVector<int64_t> Offsets;
  addPointers(Of, 0, Offsets);
  return Offsets;
}

bool mayHoldPointer(const ir::Type &Of) {
  const ir::Type &Element = *Of.innermost();
  if (Element.Is == ir::Type::Record)
    return llvm::any_of(Element.layout().Fields, [](const ir::Field *Part) {
      return mayHoldPointer(*Part->Of);
    });
  return isAddress(Element) || Element.Is == ir::Type::Unknown;
}

} // namespace cudatidy::device
