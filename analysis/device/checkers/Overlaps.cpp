#include "analysis/device/checkers/Overlaps.h"

namespace cudatidy::device {

std::pair<int64_t, int64_t> Overlaps::boundsOf(unsigned Index) {
  const auto [Entry, IsNew] = Bounds.try_emplace(Index, INT64_MAX, INT64_MIN);
  auto &[First, Last] = Entry->second;
  const Access &Made = Run.Log.Accesses[Index];
  for (unsigned Thread = 0; IsNew && Thread < Run.Log.threads(); ++Thread)
    if (const int64_t At = Made.Address.Terms[Thread].Number;
        Made.Running[Thread] != Never && llvm::isInt<48>(At)) {
      First = std::min(First, At);
      Last = std::max(Last, At + Made.Size - 1);
    }
  Run.Steps += IsNew ? Run.Log.threads() : 1;
  return Entry->second;
}

bool Overlaps::any(unsigned Wide, unsigned Other,
                   llvm::function_ref<bool(ThreadAccess, ThreadAccess)> Visit) {
  const auto [First, Last] = boundsOf(Wide);
  const auto [OthersFirst, OthersLast] = boundsOf(Other);
  if (Last < OthersFirst || OthersLast < First)
    return false;
  const Access &A = Run.Log.Accesses[Wide], &B = Run.Log.Accesses[Other];
  const unsigned Threads = Run.Log.threads();
  unsigned Tried = 0;
  for (unsigned Own = 0; Own < Threads; ++Own) {
    const Term Start = A.Address.Terms[Own];
    if (A.Running[Own] == Never || Start.Number > OthersLast ||
        Start.Number <= OthersFirst - A.Size)
      continue;
    if (++Tried > budget::device::WideThreads)
      break;
    Run.Steps += Threads / 2;
    // The last lane of a warp is seldom the one that acts for it.
    for (unsigned Thread = Threads; Thread-- > 0;) {
      const Term Apart = B.Address.Terms[Thread] - Start;
      if (B.Running[Thread] == Never || !Apart.isKnown() ||
          Apart.Number >= A.Size || Apart.Number <= -B.Size)
        continue;
      if (Visit({Wide, Own}, {Other, Thread}))
        return true;
      Thread -= Thread % WarpSize;
    }
  }
  return false;
}

} // namespace cudatidy::device
