#include "analysis/device/plan/Trials.h"
#include "analysis/Budgets.h"

namespace cudatidy::device {

std::optional<Triple> blockOf(const Launch &From, const Trial *Tried) {
  Triple Block{};
  for (auto [Size, Given] : llvm::zip(Block, From.Block))
    Size = std::clamp<int64_t>(Given.under(Tried).value_or(0), 0,
                               MaxThreadsPerBlock + 1);
  if (threadsIn(Block) == 0 || threadsIn(Block) > MaxThreadsPerBlock)
    return std::nullopt;
  return Block;
}

bool hasNoBlock(const Launch &From) {
  return llvm::none_of(From.Block, [](const LaunchNumber &Axis) {
    return Axis.Exact || Axis.Of;
  });
}

Numbers roundLengths(const Launch &From, int64_t Round) {
  static constexpr int64_t BlockSides[] = {0, 256, 16, 8};
  Numbers Values = From.Space->unassigned();
  From.Space->assign(Values, From.Lengths, Round);
  From.Space->assign(
      Values, From.BlockAxes,
      std::min(Round, BlockSides[llvm::popcount(From.BlockAxes)]));
  return Values;
}

llvm::hash_code hashUnder(const Launch &From, const Trial &Tried) {
  llvm::hash_code Hash = From.hash(false);
  auto Add = [&](const LaunchNumber &Number) {
    Hash = llvm::hash_combine(Hash, Number.under(&Tried));
  };
  llvm::for_each(llvm::concat<const LaunchNumber>(From.Grid, From.Block), Add);
  Add(From.SharedBytes);
  From.forEachValue([&](const LaunchValue &Given) {
    Add(Given.Integer);
    Add(Given.Offset);
  });
  for (const LaunchBuffer &Each : From.Buffers)
    Add(Each.Bytes);
  return Hash;
}

static int64_t blocksUnder(const Launch &From, const Trial &Tried) {
  int64_t Blocks = 1;
  for (const LaunchNumber &Axis : From.Grid)
    Blocks *= Axis.under(&Tried).value_or(1);
  return Blocks;
}

static std::optional<Trial> tryLengths(const Launch &From, bool IsRagged,
                                       int64_t MostBlocks) {
  static constexpr int64_t Rounds[] = {1024, 256, 128,  64,    32,
                                       16,   8,   4096, 65536, 1 << 20};
  const InputSpace &Space = *From.Space;
  // A product of several lengths stays small enough for 32 bits.
  const int Lengths = llvm::popcount(From.Lengths);
  const size_t Skipped = Lengths < 3 ? 0 : Lengths < 4 ? 1 : 3;
  for (const int64_t Round : ArrayRef(Rounds).drop_front(Skipped)) {
    // A block along one axis is meant to have at least a warp.
    if (llvm::has_single_bit(From.BlockAxes) && Round < WarpSize &&
        From.Block[1].Exact == 1)
      continue;
    Numbers Values = roundLengths(From, Round);
    const int64_t Ragged = Round - std::max<int64_t>(Round / 40, 3);
    Space.assign(Values, IsRagged ? From.RoundedUp : 0, Ragged);
    // The number at which a test draws its line is no ordinary one.
    if (llvm::any_of(Values, [&](std::optional<int64_t> Each) {
          return Each && Each != Ragged &&
                 (Each > Round || !llvm::isPowerOf2_64(*Each));
        }))
      continue;
    if (Trial Tried = Space.evaluate(std::move(Values));
        Space.accepts(Tried) && From.hasLegalShape(Tried) &&
        From.Grid[0].under(&Tried) <= models::MaxGrid[1] &&
        blocksUnder(From, Tried) <= MostBlocks)
      return Tried;
  }
  return std::nullopt;
}

std::vector<Trial> ordinaryTrials(const Launch &From) {
  std::vector<Trial> All;
  if (!(From.Lengths | From.BlockAxes) ||
      unsigned(llvm::popcount(From.Lengths)) > budget::host::LaunchUnknowns)
    return All;
  // What a grid leaves unwritten shows only if all its blocks are run.
  const bool IsReadBack =
      llvm::any_of(From.Buffers, std::mem_fn(&LaunchBuffer::ReadBack));
  for (const bool IsRagged : {false, true}) {
    if (IsRagged && !From.RoundedUp)
      break;
    std::optional<Trial> Tried;
    for (const uint64_t Blocks :
         {budget::device::WholeGridBlocks / 4, budget::device::WholeGridBlocks})
      if (IsReadBack && !Tried)
        Tried = tryLengths(From, IsRagged, Blocks);
    if (!Tried)
      Tried = tryLengths(From, IsRagged, INT64_MAX);
    if (Tried)
      All.push_back(std::move(*Tried));
  }
  return All;
}

} // namespace cudatidy::device
