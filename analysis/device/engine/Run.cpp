#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

void Run::stop(const ir::Node &At, llvm::StringLiteral Reason) {
  Now.Running = Never;
  if (isStopped())
    return;
  Log.End = Ending::CutOff;
  Lost.gap(At, Reason);
}

void Run::cutOff(const ir::Node &At) {
  if (Depth > budget::device::Nesting)
    stop(At, "the code is nested too deeply to be followed from here on");
  else
    stop(At, "the steps ran out, so the code from here on is not judged");
}

void Run::lackCode(SourceLocation Loc) {
  Log.LacksCode = true;
  Lost.record(Shortfall::Gap, Loc,
              "code may be missing, so only barriers are judged");
}

void Run::notePointer(PointerEvent::Kind Is, RegionId Region,
                      const ir::Node &At, AccessKind Does) {
  CUDA_TIDY_ASSERT(Region >= 0);
  if (Now.isAlive())
    Log.PointerEvents.push_back(
        {Is, Region, &At, Now.Running, unsigned(Log.Accesses.size()), Does});
}

// Numbered in the order of first use, so that runs repeat.
uint64_t Run::symbolFor(const void *Thing) {
  return NamedSymbols.try_emplace(Thing, mix(~NamedSymbols.size(), 0))
      .first->second;
}

} // namespace cudatidy::device
