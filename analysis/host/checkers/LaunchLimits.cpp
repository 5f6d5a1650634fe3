#include "analysis/host/checkers/LaunchLimits.h"
#include "analysis/host/checkers/Choices.h"
#include "analysis/host/checkers/LimitSearch.h"

namespace cudatidy::host {

using Fault = BadLaunch::Fault;

static bool fits(const std::array<LaunchNumber, 3> &Block) {
  int64_t Threads = 1;
  for (auto [Axis, Limit] : llvm::zip(Block, models::MaxBlock)) {
    if (Axis.Exact < 1 || Axis.Exact > Limit)
      return false;
    Threads *= *Axis.Exact;
  }
  return Threads <= models::MaxThreadsPerBlock;
}

/// A block that is a length divided by the grid, rounded up, has no upper
/// bound: it is the count of blocks, in the wrong place.
static bool isSwapped(const LaunchCall &Call, const Launch &Numbers) {
  if (!Call.Block[0] || !fits(Numbers.Grid))
    return false;
  const auto Division = asRoundedUp(Call.Block[0]);
  return Division && Division->second == Call.Grid[0] &&
         *Numbers.Grid[0].Exact * *Numbers.Grid[1].Exact % models::WarpSize ==
             0;
}

/// Whether a length is 0 on only some paths. A grid may then wrap:
///   blocks = (height - 1) / block.y + 1;
static bool mayBeEmpty(const LaunchCall &Call, const Launch &Numbers) {
  return llvm::any_of(llvm::zip(Call.Parts, Numbers.Arguments), [&](auto Both) {
    const auto &[Part, Given] = Both;
    return Part.Holder->Of->Is == ir::Type::Integer &&
           Given.Integer.Exact == 0 &&
           !(Call.IsOnlyPath && Part.Held->integer());
  });
}

static std::optional<BadLaunch> checkShape(const LaunchCall &Call,
                                           const Launch &Numbers) {
  auto Found = [&](Fault Is, int64_t Number, int64_t Limit, unsigned Axis = 0) {
    return BadLaunch{Call.At, Call.Kernel, Is, Number, Limit, Axis};
  };
  if (isSwapped(Call, Numbers))
    return Found(Fault::Swapped, *Numbers.Grid[0].Exact, 0);
  // An axis that is unknown has at least one thread.
  int64_t Threads = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const int64_t Blocks = Numbers.Grid[Axis].Exact.value_or(1);
    const int64_t Along = Numbers.Block[Axis].Exact.value_or(1);
    // A length that a branch has shown to be 0, or that is 0 on only some
    // paths, is one that nobody passes.
    if ((Blocks < 1 && !(Call.IsOnlyPath && Call.Grid[Axis]->integer())) ||
        (Along < 1 && !(Call.IsOnlyPath && Call.Block[Axis]->integer())))
      return std::nullopt;
    if (Blocks > UINT32_MAX / models::MaxThreadsPerBlock &&
        Blocks > models::MaxGrid[Axis] && mayBeEmpty(Call, Numbers))
      return std::nullopt;
    if (Blocks < 1 || Blocks > models::MaxGrid[Axis])
      return Found(Fault::GridAxis, Blocks, models::MaxGrid[Axis], Axis);
    if (Along < 1 || (Axis > 0 && Along > models::MaxBlock[Axis]))
      return Found(Fault::BlockAxis, Along, models::MaxBlock[Axis], Axis);
    Threads *= std::min(Along, models::MaxGrid[0]);
  }
  if (Threads > models::MaxThreadsPerBlock) {
    BadLaunch Result =
        Found(Fault::BlockSize, Threads, models::MaxThreadsPerBlock);
    Result.FitsSwapped = fits(Numbers.Grid) && *Numbers.Grid[0].Exact >= 8;
    return Result;
  }
  if (const auto Most =
          Call.Kernel ? Call.Kernel->description().LaunchBound : std::nullopt;
      Most && *Most < Threads) {
    BadLaunch Result = Found(Fault::LaunchBounds, Threads, *Most);
    Result.Detail = Call.Kernel->description().LaunchBoundLoc;
    return Result;
  }
  const auto Cluster = Numbers.clusterShape();
  for (unsigned Axis = 0; Cluster && Axis < 3; ++Axis)
    if (const auto Blocks = Numbers.Grid[Axis].Exact;
        Blocks && *Blocks % (*Cluster)[Axis] != 0)
      return Found(Fault::RaggedCluster, *Blocks, (*Cluster)[Axis], Axis);
  return std::nullopt;
}

bool checkLimits(Run &R, const LaunchCall &Call, const Launch &Numbers,
                 bool IsClamped) {
  std::optional<BadLaunch> Found = checkShape(Call, Numbers);
  const std::optional<int64_t> Shared = Numbers.SharedBytes.Exact;

  if (!Found && Call.Effects && Shared == 0 && Call.SharedBytes->integer())
    if (const Node *Access = Call.Effects->DynamicShared) {
      Found = {Call.At, Call.Kernel, Fault::NoShared};
      Found->Detail = Access->Loc;
    }
  const bool CanRun =
      (!Found || Found->Is == Fault::Swapped) &&
      llvm::none_of(
          llvm::concat<const LaunchNumber>(Numbers.Grid, Numbers.Block),
          [](const LaunchNumber &Axis) { return Axis.Exact.value_or(1) < 1; });
  const int64_t Static = Call.Effects ? Call.Effects->StaticShared : 0;
  if (!Found && Call.Effects && Shared > 0 &&
      *Shared > models::MaxSharedWithoutOptIn - Static)
    Found = {Call.At, Call.Kernel, Fault::TooMuchShared, *Shared,
             models::MaxSharedWithoutOptIn - Static};
  // Without its callers, a launcher's branches need not all be taken.
  if (!R.Entry.IsRoot || R.Quiet || R.LacksCode)
    return CanRun;
  if (Found && !IsClamped &&
      R.Unit.isNew(&R.Facts.BadLaunches, Call.At->Node, Call.Kernel))
    R.Facts.BadLaunches.push_back(*Found);
  if (!Found)
    for (BadLaunch &Each : searchLimits(Numbers, Static)) {
      Each.Launch = Call.At;
      Each.Kernel = Call.Kernel;
      // A kernel that is not in sight may be opted in where it is defined.
      if ((Call.Kernel && !Call.Kernel->IsDefinedElsewhere) || Call.Effects ||
          Each.Is != Fault::TooMuchShared)
        R.Facts.BadLaunches.push_back(std::move(Each));
    }
  return CanRun;
}

} // namespace cudatidy::host
