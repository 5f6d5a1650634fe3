#include "checks/Footprints.h"

namespace cudatidy {

using device::Witness;

Footprint footprintOf(const device::Fault &Found) {
  llvm::SmallVector<const Witness *, 2> Sides = {&Found.Main};
  if (device::isRace(Found.Kind))
    Sides.push_back(&Found.Other);
  else if (Found.Kind != device::FaultKind::OutOfBounds)
    return {};
  // Accesses of two sizes are counted in the larger, so that they meet.
  int64_t Size = 1;
  for (const Witness *Side : Sides) {
    if (Side->Nearby.empty())
      return {};
    Size = std::max(Size, Side->Size);
  }
  Footprint Touched{Found.Element, Found.Main.Extent / Size};
  for (const Witness *Side : Sides)
    for (const Witness::Reach &Each : Side->Nearby)
      Touched.Accesses.push_back(
          {Each.Thread, llvm::divideFloorSigned(Each.Offset, Size),
           Side->Writes, Side == &Found.Main, &Each == &Side->Nearby.front()});
  return Touched;
}

} // namespace cudatidy
