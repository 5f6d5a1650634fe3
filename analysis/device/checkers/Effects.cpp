#include "analysis/device/checkers/Effects.h"

namespace cudatidy::device {

/// Whether some thread gets there whatever flags the kernel is given. The two
/// lanes of a probe have different indexes, so an unknown that both of them
/// test does not depend on the thread:
///   if (i < n) ...     // Each lane tests its own `i - n`.
///   if (trace) ...     // Both test `trace`.
static bool isCertain(const Guards &Running, const Logic &Facts) {
  const Guard First = Running[0], Second = Running[1];
  if (First == Never || Facts.has(First, Logic::OnData) ||
      Facts.has(First, Logic::OnVague))
    return false;
  const std::set<uint64_t> Others = Facts.symbolsOf(Second);
  return llvm::none_of(Facts.symbolsOf(First),
                       [&](uint64_t Symbol) { return Others.count(Symbol); });
}

static void addAccess(PointerUse &Use, AccessKind Kind, const ir::Node *At,
                      const Guards &Running, const Logic &Facts) {
  Use.Reads |= Kind == AccessKind::Read;
  Use.Writes |= Kind == AccessKind::Write;
  Use.Atomic |= Kind == AccessKind::Atomic;
  if (!Use.Certain && isCertain(Running, Facts))
    Use.Certain = At;
}

static std::vector<PointerUse> usesByRegion(const Trace &Log,
                                            const Logic &Facts) {
  std::vector<PointerUse> Uses(Log.Regions.size());
  const size_t Early =
      llvm::find_if(Log.Syncs,
                    [](const Sync &Made) {
                      return Made.Is == Sync::GridWait || Made.HidesSignals;
                    }) -
      Log.Syncs.begin();
  for (const Access &Made : Log.Accesses) {
    PointerUse &Use = Uses[Made.Address.Region];
    addAccess(Use, Made.Kind, Made.Where.At, Made.Running, Facts);
    // A kernel that polls may wait for the other by a flag.
    if (!Use.BeforeGridWait && Made.Syncs <= Early && !Log.HasUnseenSignals)
      Use.BeforeGridWait = Made.Where.At;
  }
  for (const PointerEvent &Event : Log.PointerEvents) {
    PointerUse &Use = Uses[Event.Region];
    Use.Escapes |= Event.Is == PointerEvent::Escape;
    Use.Reads |= Event.Is == PointerEvent::ConstEscape;
    Use.Writes |= Event.Is == PointerEvent::ImplicitWrite;
    if (Event.Is == PointerEvent::UnplacedAccess)
      addAccess(Use, Event.Does, Event.At, Event.Running, Facts);
  }
  return Uses;
}

KernelEffects effectsIn(const Trace &Log, const Logic &Facts) {
  CUDA_TIDY_ASSERT(Log.threads() == 2);
  KernelEffects Effects;
  if (Log.LacksCode)
    return Effects;
  const std::vector<PointerUse> Uses = usesByRegion(Log, Facts);
  // A write through a pointer that was lost may be one through any:
  //   float *to = isOdd ? a : b;
  bool WritesAnywhere = Uses[0].mayWrite();
  for (const auto &[About, Use] : llvm::zip(Log.Regions, Uses)) {
    WritesAnywhere |= About.MayAliasAny && Use.mayWrite();
    if (About.Parameter && Log.End != Ending::CutOff)
      Effects.Pointers[*About.Parameter] = Use;
    if (const auto *Named = dyn_cast_or_null<ir::Variable>(About.Name);
        Named && Named->Lives == ir::Storage::DynamicShared)
      Effects.DynamicShared = Use.Certain;
    // The compiler drops a variable that is never read.
    else if (About.In == Space::Shared && Use.Reads)
      Effects.StaticShared += About.Bytes.value_or(0);
  }
  for (auto &[Where, Use] : Effects.Pointers)
    Use.Escapes |= WritesAnywhere;
  for (const Sync &Made : llvm::reverse(Log.Syncs))
    if (Made.Is == Sync::GridWait)
      Effects.GridWait = Made.Where.At;
  Effects.Prints = llvm::any_of(Log.Prints, [&](const Guards &Running) {
    return isCertain(Running, Facts);
  });
  return Effects;
}

} // namespace cudatidy::device
