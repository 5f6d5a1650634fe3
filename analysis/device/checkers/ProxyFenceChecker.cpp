// Bulk copies and `wgmma` read shared memory by another way, the asynchronous
// proxy, than ordinary stores write it. A barrier does not bridge the two:
//   tile[t] = x;
//   fence_proxy_async();    // Needed.
//   __syncthreads();
//   if (t == 0) bulk_store(out, tile, sizeof tile);

#include "analysis/device/checkers/Checkers.h"
#include "analysis/device/checkers/Overlaps.h"

namespace cudatidy::device {

/// The last write of what \p Reader reads, among \p Writes, if it is ordinary.
static void check(Inspection &Run, Overlaps &Ranges, unsigned Reader,
                  ArrayRef<unsigned> Writes) {
  const Trace &Log = Run.Log;
  const Access &Read = Log.Accesses[Reader];
  auto Judge = [&](ThreadAccess Reading, ThreadAccess Writing) {
    const Access &Write = Log.Accesses[Writing.Index];
    const Guard When = Run.Facts.both(Read.Running[Reading.Thread],
                                      Write.Running[Writing.Thread]);
    if (Write.Async == Queue::None && !Run.Facts.has(When, Logic::OnVague) &&
        Run.Facts.isPossible(When)) {
      const Region &About = Log.Regions[Read.Address.Region];
      Run.Found.push_back(
          {FaultKind::MissingProxyFence, Log.witness(Read, Reading.Thread),
           Log.witness(Write, Writing.Thread), nullptr, About.Name,
           About.nameOf(Write.Address.Terms[Writing.Thread])});
    }
    return true;
  };
  for (const unsigned Writer : llvm::reverse(Writes))
    if (Log.Accesses[Writer].Address.Region == Read.Address.Region &&
        Log.Accesses[Writer].Block == Read.Block &&
        Ranges.any(Reader, Writer, Judge))
      return;
}

// A fence of any thread between the two counts, whether before the barrier or
// after it.
void checkProxyFences(Inspection &Run) {
  const Trace &Log = Run.Log;
  Overlaps Ranges(Run);
  std::vector<unsigned> Unfenced;
  llvm::DenseSet<const ir::Node *> Reported;
  unsigned Seen = 0;
  for (const auto [Index, Made] : llvm::enumerate(Log.Accesses)) {
    for (; Seen < Made.Syncs; ++Seen)
      if (Log.Syncs[Seen].Is == Sync::ProxyFence ||
          Log.Syncs[Seen].HidesSignals)
        Unfenced.clear();
    if (Log.Regions[Made.Address.Region].In != Space::Shared)
      continue;
    const size_t Before = Run.Found.size();
    if (Made.Kind != AccessKind::Read)
      Unfenced.push_back(Index);
    else if (Made.Async != Queue::None && !Reported.contains(Made.Where.At))
      check(Run, Ranges, Index, Unfenced);
    if (Run.Found.size() > Before)
      Reported.insert(Made.Where.At);
  }
}

} // namespace cudatidy::device
