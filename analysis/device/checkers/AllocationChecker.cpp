// The device's heap is small, so an allocation may well give null. A block is
// unchecked if the first thing that is done with its pointer is an access.

#include "analysis/device/checkers/Checkers.h"

namespace cudatidy::device {

void checkAllocations(Inspection &Run) {
  const Trace &Log = Run.Log;
  llvm::SmallDenseSet<RegionId> Untested;
  llvm::SmallDenseSet<const ir::Node *> Reported;
  auto Use = [&](RegionId Id, const ir::Node *At) {
    const ir::Node *Origin = Log.Regions[Id].Origin;
    if (Untested.erase(Id) && Reported.insert(Origin).second)
      Run.Found.push_back({FaultKind::UncheckedAllocation, {Origin}, {}, At});
  };
  unsigned Done = 0;
  auto UseUpTo = [&](unsigned Count) {
    for (; Done < Count && !Untested.empty(); ++Done)
      Use(Log.Accesses[Done].Address.Region, Log.Accesses[Done].Where.At);
    Done = Count;
  };
  for (const PointerEvent &Event : Log.PointerEvents) {
    UseUpTo(Event.Accesses);
    switch (Event.Is) {
    case PointerEvent::Allocated:
      Untested.insert(Event.Region);
      break;
    case PointerEvent::UnplacedAccess:
      Use(Event.Region, Event.At);
      break;
    // Code that is not followed may test it.
    case PointerEvent::Escape:
    case PointerEvent::ConstEscape:
    case PointerEvent::NullTest:
      Untested.erase(Event.Region);
      break;
    case PointerEvent::ImplicitWrite:
      break;
    }
  }
  UseUpTo(Log.Accesses.size());
}

} // namespace cudatidy::device
