// Judges the accesses that a block makes to the shared memory of others in its
// cluster. Only the cluster's own barriers are followed between blocks, so a
// kernel that has other signals is left alone.

#include "analysis/device/checkers/Checkers.h"

namespace cudatidy::device {
namespace {

class ClusterChecker {
public:
  explicit ClusterChecker(Inspection &Run);
  void checkExits();
  void checkRaces();

private:
  /// The rank of the block whose memory \p Thread touches, and the offset.
  std::optional<std::pair<int64_t, int64_t>> targetOf(const Access &Made,
                                                      unsigned Thread) const;
  template <typename Function>
  void forEachCell(const Access &Made, Function Visit);
  void consider(ThreadAccess First, ThreadAccess Second);
  bool isRemote(const Access &Made) const {
    return Log.Regions[Made.Address.Region].In == Space::Cluster;
  }

  Inspection &Run;
  const Trace &Log;
  /// For each count of events: how many barriers of the cluster the last one's
  /// block has passed. Empty after some were skipped.
  std::vector<std::optional<unsigned>> Phases{0};
  std::set<std::pair<const ir::Node *, const ir::Node *>> Reported;
};

} // namespace

ClusterChecker::ClusterChecker(Inspection &Run) : Run(Run), Log(Run.Log) {
  std::optional<unsigned> Phase;
  std::optional<unsigned> Block;
  for (const Sync &Made : Log.Syncs) {
    if (std::exchange(Block, Made.Block) != Made.Block)
      Phase = 0;
    if (Made.Is == Sync::Presumed && Made.holdsBlock())
      Phase.reset();
    else if (Phase)
      *Phase += Made.HoldsCluster;
    Phases.push_back(Phase);
  }
}

std::optional<std::pair<int64_t, int64_t>>
ClusterChecker::targetOf(const Access &Made, unsigned Thread) const {
  const Term At = Made.Address.Terms[Thread];
  const std::optional<unsigned> Own = Log.rankInCluster(Made.Block);
  if (!At.isKnown() || At.Number < 0 || !Own)
    return std::nullopt;
  return std::pair<int64_t, int64_t>(isRemote(Made) ? At.Number / BytesPerRank
                                                    : *Own,
                                     At.Number % BytesPerRank);
}

// A block's shared memory is gone when it exits:
//   sum += cluster.map_shared_rank(partial, 1)[t];
//   cluster.sync();    // Keeps block 1 until then.
void ClusterChecker::checkExits() {
  for (const Access &Made : Log.Accesses) {
    auto MayKeepOthers = [&](const Sync &Later) {
      return Later.Block == Made.Block &&
             (Later.HoldsCluster || Later.HidesSignals);
    };
    if (!isRemote(Made) ||
        (Log.End != Ending::Finished && Made.Block + 1 == Log.Blocks.size()) ||
        llvm::any_of(ArrayRef(Log.Syncs).drop_front(Made.Syncs), MayKeepOthers))
      continue;
    for (unsigned Thread = 0; Thread < Log.threads(); ++Thread) {
      const auto Target = targetOf(Made, Thread);
      if ((Target && Target->first == Log.rankInCluster(Made.Block)) ||
          !Run.Facts.isPossible(Made.Running[Thread]))
        continue;
      Run.Found.push_back({FaultKind::ClusterExit,
                           Log.witness(Made, Thread),
                           {},
                           nullptr,
                           Log.Regions[Made.Address.Region].Name});
      return;
    }
  }
}

template <typename Function>
void ClusterChecker::forEachCell(const Access &Made, Function Visit) {
  constexpr int64_t Word = 4;
  const bool IsFirst =
      Made.Syncs == 0 || Log.Syncs[Made.Syncs - 1].Block != Made.Block;
  const std::optional<unsigned> Phase = IsFirst ? 0 : Phases[Made.Syncs];
  const Region &About = Log.Regions[Made.Address.Region];
  if (!Phase || Made.Async != Queue::None ||
      !Log.isInFirstCluster(Made.Block) ||
      (About.In != Space::Shared && About.In != Space::Cluster))
    return;
  const uint64_t Salt =
      mix(About.Mirrors ? About.Mirrors : Made.Address.Region, *Phase);
  Run.Steps += Log.threads();
  for (unsigned Thread = 0; Thread < Log.threads(); ++Thread)
    if (const auto Target = targetOf(Made, Thread);
        Target && Made.Running[Thread] != Never)
      for (int64_t Offset = 0;
           Offset < std::min(Made.Size, budget::device::CellsPerAccess * Word);
           Offset += Word)
        Visit(Thread, mix(mix(Salt, Target->first), Target->second + Offset));
}

void ClusterChecker::consider(ThreadAccess First, ThreadAccess Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  const bool StoreAlike =
      A.Kind == AccessKind::Write && B.Kind == AccessKind::Write &&
      (A.Stored.IsVague || B.Stored.IsVague ||
       A.Stored.Terms[First.Thread] == B.Stored.Terms[Second.Thread]);
  if (A.Block == B.Block || StoreAlike || (A.mayBeFlag() && B.mayBeFlag()) ||
      (A.Kind == AccessKind::Read && B.Kind == AccessKind::Read) ||
      Reported.count(std::minmax(A.Where.At, B.Where.At)))
    return;
  const Guard When =
      Run.Facts.both(A.Running[First.Thread], B.Running[Second.Thread]);
  if (Run.Facts.has(When, Logic::OnVague) ||
      Run.Facts.has(When, Logic::OnData) || !Run.Facts.isPossible(When))
    return;
  Reported.insert(std::minmax(A.Where.At, B.Where.At));
  const Region &About = Log.Regions[A.Address.Region];
  Run.Found.push_back(
      {FaultKind::SharedRace, Log.witness(B, Second.Thread),
       Log.witness(A, First.Thread), nullptr, About.Name,
       About.nameOf(
           Term::known(A.Address.Terms[First.Thread].Number % BytesPerRank))});
}

// Between two barriers of the cluster, nothing orders its blocks:
//   partial[t] = sum;
//   __syncthreads();    // Not enough.
//   sum += cluster.map_shared_rank(partial, 1)[t];
void ClusterChecker::checkRaces() {
  llvm::DenseMap<uint64_t, SmallVector<ThreadAccess, 2>> Remote;
  for (const Access &Made : Log.Accesses)
    if (const unsigned Index = &Made - Log.Accesses.data(); isRemote(Made))
      forEachCell(Made, [&](unsigned Thread, uint64_t Cell) {
        auto &Users = Remote[Cell];
        if (Users.size() < budget::device::NearestWrites &&
            (Users.empty() || Users.back().Index != Index))
          Users.push_back({Index, Thread});
      });
  for (const Access &Made : Log.Accesses)
    forEachCell(Made, [&](unsigned Thread, uint64_t Cell) {
      const ThreadAccess Own{unsigned(&Made - Log.Accesses.data()), Thread};
      for (const ThreadAccess Other : Remote.lookup(Cell))
        consider(Own, Other);
    });
}

void checkClusters(Inspection &Run) {
  const Trace &Log = Run.Log;
  if (llvm::none_of(Log.Regions,
                    [](const Region &Each) { return Each.Mirrors != 0; }))
    return;
  if (llvm::any_of(Log.Syncs, std::mem_fn(&Sync::isOnMbarrier)) ||
      llvm::any_of(Log.Accesses, [](const Access &Made) {
        return Made.isLook() && Made.IsInSpin;
      }))
    return Run.Lost.record(Shortfall::Gap, {},
                           "signals between the blocks of a cluster are not "
                           "followed");
  ClusterChecker Checker(Run);
  Checker.checkExits();
  Checker.checkRaces();
}

} // namespace cudatidy::device
