// Holds the mask of each warp operation against the lanes that come to it.

#include "analysis/device/checkers/Divergence.h"

namespace cudatidy::device {
namespace {

class WarpChecker {
public:
  explicit WarpChecker(Inspection &Run) : Run(Run), Log(Run.Log) {}

  void check() {
    for (const Sync &Made : Log.Syncs) {
      if (Made.Is != Sync::WarpOperation)
        continue;
      checkWidth(Made);
      if (!Made.Mask || !Made.Mask->isKnown())
        continue;
      checkCallers(Made);
      if (Made.Running.isUniform())
        continue;
      pairWithTwins(Made);
      for (const Parting &Left : Made.Parted)
        if (!Left.IsExit && !Left.IsIdle)
          checkAbsent(Made, Left);
    }
    for (Missed &Each : Open)
      Run.Found.push_back(std::move(Each.Found));
  }

private:
  /// An operation that lanes missed. They may yet come to its twin.
  struct Missed {
    const Sync *Made;
    PartedPair Pair;
    Fault Found;
  };

  void checkWidth(const Sync &Made);
  void checkCallers(const Sync &Made);
  void pairWithTwins(const Sync &Made);
  void checkAbsent(const Sync &Made, const Parting &Left);
  bool mayAgree(Guard Here, Guard There) const;
  Fault describe(FaultKind Kind, const Sync &Made, unsigned Thread);
  bool isNew(FaultKind Kind, const Sync &Made) const {
    return !Settled.count({Kind, Made.Where.At});
  }

  Inspection &Run;
  const Trace &Log;
  std::set<std::pair<FaultKind, const ir::Node *>> Settled;
  std::vector<Missed> Open;
};

} // namespace

Fault WarpChecker::describe(FaultKind Kind, const Sync &Made, unsigned Thread) {
  Settled.emplace(Kind, Made.Where.At);
  Fault Found{Kind, Log.witness(Made.Where, Thread, Made.Block)};
  Found.Amount =
      Kind == FaultKind::BadWidth ? *Made.ShuffleWidth : Made.maskOf(Thread);
  return Found;
}

void WarpChecker::checkWidth(const Sync &Made) {
  if (Made.ShuffleWidth && !isValidShuffleWidth(*Made.ShuffleWidth) &&
      llvm::is_contained(Made.Running, Always) &&
      isNew(FaultKind::BadWidth, Made))
    Run.Found.push_back(describe(FaultKind::BadWidth, Made, 0));
}

void WarpChecker::checkCallers(const Sync &Made) {
  if (Made.Mask->constant() == UINT32_MAX)
    return;
  for (unsigned Thread = 0; Thread < Log.threads(); ++Thread)
    if (Made.Running[Thread] == Always && !Made.names(Thread, Thread) &&
        isNew(FaultKind::MaskOmitsCaller, Made))
      Run.Found.push_back(describe(FaultKind::MaskOmitsCaller, Made, Thread));
}

/// Lanes may meet in the same operation in both arms of a branch:
///   if (lane % 2) x = __shfl_sync(~0u, a, 0); else x = __shfl_sync(~0u, b, 0);
void WarpChecker::pairWithTwins(const Sync &Made) {
  llvm::erase_if(Open, [&](const Missed &Earlier) {
    auto IsInOnlyOne = [&](unsigned Thread) {
      return Run.Facts.both(Made.Running[Thread],
                            Earlier.Made->Running[Thread]) == Never;
    };
    const auto [Present, Absent] = Earlier.Pair;
    if (Earlier.Made->Op != Made.Op || Made.Running[Absent] == Never ||
        !IsInOnlyOne(Absent) || !IsInOnlyOne(Present))
      return false;
    Settled.emplace(FaultKind::AbsentLane, Made.Where.At);
    return true;
  });
}

/// Lanes that divide by an unknown may well come to one result, though their
/// tests are on different unknowns. Here `width` may be a multiple of 32:
///   if (threadIdx.x / width < rows) sum = __shfl_down_sync(~0u, sum, 1);
bool WarpChecker::mayAgree(Guard Here, Guard There) const {
  return !isDecided(Here) && !isDecided(There) &&
         !Run.Facts.has(There, Logic::OnData) &&
         Run.Facts.symbolsOf(Here) != Run.Facts.symbolsOf(There);
}

void WarpChecker::checkAbsent(const Sync &Made, const Parting &Left) {
  for (unsigned Begin = 0;
       Begin < Log.threads() && isNew(FaultKind::AbsentLane, Made);
       Begin += WarpSize) {
    const auto Pair = findParted(Run, Made, Left, Begin,
                                 std::min(Begin + WarpSize, Log.threads()));
    if (!Pair || !Made.names(Pair->Present, Pair->Absent))
      continue;
    if (mayAgree(Made.Running[Pair->Present], Left.Gone[Pair->Absent])) {
      Run.Lost.veto(*Made.Where.At,
                    "the lanes test different unknowns, which may agree");
      continue;
    }
    Fault Found = describe(FaultKind::AbsentLane, Made, Pair->Present);
    Found.Other = Log.witness(Left.Where, Pair->Absent, Made.Block);
    Open.push_back({&Made, *Pair, std::move(Found)});
  }
}

void checkWarpOperations(Inspection &Run) { WarpChecker(Run).check(); }

} // namespace cudatidy::device
