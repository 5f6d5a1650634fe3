#include "analysis/device/order/Handoffs.h"

namespace cudatidy::device {

Handoffs::Handoffs(const Trace &Log) {
  std::optional<unsigned> Fence;
  unsigned Seen = 0;
  for (const Access &Made : Log.Accesses) {
    for (; Seen < Made.Syncs; ++Seen)
      if (Log.Syncs[Seen].Is == Sync::Fence)
        Fence = Seen;
    if (!Made.mayBeFlag())
      continue;
    Flag &Own = Flags[{Made.Block, Made.Address.Region}];
    if (Made.Kind != AccessKind::Read && Fence &&
        Log.Syncs[*Fence].Block == Made.Block)
      Own.Fence = Fence;
    if (!Made.isLook())
      continue;
    Own.Look = Own.Look ? Own.Look : &Made;
    Own.Poll = Own.Poll || !Made.IsInSpin ? Own.Poll : &Made;
  }
}

bool Handoffs::publishes() const {
  return llvm::any_of(llvm::make_second_range(Flags),
                      [](const Flag &Each) { return Each.Fence.has_value(); });
}

// A look that neither a loop repeats nor a branch tests makes nobody wait.
bool Handoffs::orders(const Access &Before, const Access &After,
                      unsigned Thread) const {
  return llvm::any_of(Flags, [&](const auto &Entry) {
    const Flag &Each = Entry.second;
    const Access *Waits =
        isDecided(After.Running[Thread]) ? Each.Poll : Each.Look;
    return Entry.first.first == After.Block && Each.Fence >= Before.Syncs &&
           Waits && Waits < &After;
  });
}

} // namespace cudatidy::device
