// A buffer that is a parameter has no size in sight, but the kernel shows what
// it believes. Under lengths that fill the grid, its footprint is the buffer:
//
//   n      256    512    640    768
//   end   1024   2048      ?   3072     so 640 items have 2560 bytes
//
// An access past that, under the ragged length, is by a thread with no item.

#include "analysis/device/checkers/Footprints.h"
#include "analysis/device/plan/InputSearch.h"
#include "analysis/device/plan/Periods.h"

namespace cudatidy::device {
namespace {

class RaggedSizes {
public:
  RaggedSizes(const Launch &From, const Series &Lengths, TrialRunner &Runs)
      : From(From), Lengths(Lengths), Runs(Runs) {}

  std::optional<Fault> searchOverrun();
  std::optional<Fault> searchLeftOver();

private:
  std::optional<Footprint> measure(const Trial &Tried) {
    return measure(From, Tried);
  }
  std::optional<Footprint> measure(const Launch &Shaped, const Trial &Tried);
  std::optional<int64_t> inferEnd(Footprint::Buffer Of, const Footprint &Second,
                                  const Footprint &Third) const;
  bool growsEvenly(Footprint::Buffer Of, const Footprint &Second,
                   const Footprint &Third);
  bool isToldOnlyOfTiles() const;
  bool hasStrideOfTiles(const Footprint &Ragged, const Footprint &Third);
  std::optional<Footprint> measureLonger();
  std::optional<Footprint> measureInWholeGrid(const Trial &Tried);
  Fault describe(FaultKind Kind, Witness Who, const Trial &Tried,
                 Intent Why) const;

  const Launch &From;
  const Series &Lengths;
  TrialRunner &Runs;
  std::optional<Footprint> First;
};

} // namespace

std::optional<Footprint> RaggedSizes::measure(const Launch &Shaped,
                                              const Trial &Tried) {
  std::optional<RunRecord> Record =
      Runs.run(Runs.setUp(Shaped, Tried, Purpose::Footprint));
  if (!Record || Record->Log.End != Ending::Finished)
    return std::nullopt;
  return Footprint(std::move(*Record));
}

/// How much farther \p Later goes into a buffer than \p Earlier, or 0.
static int64_t growthOf(Footprint::Buffer Of, const Footprint &Earlier,
                        const Footprint &Later) {
  const int64_t Start = Earlier.ends().lookup(Of),
                End = Later.ends().lookup(Of);
  return llvm::isUInt<62>(Start) && llvm::isUInt<62>(End) && Start > 0
             ? std::max<int64_t>(End - Start, 0)
             : 0;
}

std::optional<int64_t> RaggedSizes::inferEnd(Footprint::Buffer Of,
                                             const Footprint &Second,
                                             const Footprint &Third) const {
  // With less than half a byte for an item, it is a buffer of blocks or warps:
  //   if (lane == 0) partial[blockIdx.x * warps + warp] = sum;
  const __int128 Growth = growthOf(Of, Second, Third);
  if (Growth * 2 < Lengths.Period)
    return std::nullopt;
  // A kernel need not touch the end of each period:
  //   first = in[blockIdx.x * 256];
  const __int128 End = Third.ends().lookup(Of);
  const __int128 Untouched = Growth * Lengths.Periods - End;
  return End + std::clamp<__int128>(Untouched, 0, Growth) -
         Growth * (Lengths.Period - Lengths.Part) / Lengths.Period;
}

/// A square grows ever faster, and the line between two of its sizes lies above
/// it. Anything else is no buffer of these items.
bool RaggedSizes::growsEvenly(Footprint::Buffer Of, const Footprint &Second,
                              const Footprint &Third) {
  if (!First)
    First = measure(Lengths.Whole[0]);
  const int64_t Before = First ? growthOf(Of, *First, Second) : 0;
  const int64_t After = growthOf(Of, Second, Third);
  return Before == After || (Before > 0 && Before < After &&
                             Lengths.Busy < 0.5 && Third.isExact(Of));
}

/// A kernel that gets the length only rounded up has buffers of whole tiles:
///   tiles = (n + 31) / 32;
///   scan<<<tiles, 32>>>(data, tiles);
bool RaggedSizes::isToldOnlyOfTiles() const {
  bool HasRounded = false, HasExact = false;
  From.forEachValue([&](const LaunchValue &Given) {
    const std::optional<int64_t> Whole = Given.Integer.under(&Lengths.Whole[2]);
    if (Given.Integer.under(&Lengths.Ragged) != Whole)
      HasExact = true;
    else if (Given.Integer.under(&Lengths.Whole[1]) != Whole)
      HasRounded = true;
  });
  return HasRounded && !HasExact;
}

/// The arguments of \p Tried, with the grid and the block of the third whole
/// length.
std::optional<Footprint> RaggedSizes::measureInWholeGrid(const Trial &Tried) {
  Launch Fixed = From;
  for (LaunchNumber &Axis : llvm::concat<LaunchNumber>(Fixed.Grid, Fixed.Block))
    Axis.Exact = Axis.under(&Lengths.Whole[2]);
  return measure(Fixed, Tried);
}

/// That grid, told of three times the length.
std::optional<Footprint> RaggedSizes::measureLonger() {
  Numbers Tripled = Lengths.Whole[2].Inputs;
  Tripled[Lengths.Length] = 3 * Tripled[Lengths.Length].value_or(0);
  return measureInWholeGrid(From.Space->evaluate(std::move(Tripled)));
}

/// An address that moves with the length, but only once that is rounded up,
/// shows that the kernel's buffers have whole tiles:
///   sums[(row * tiles + blockIdx.x) * 32 + lane]    // tiles = (n + 31) / 32
bool RaggedSizes::hasStrideOfTiles(const Footprint &Ragged,
                                   const Footprint &Third) {
  const std::optional<Footprint> Longer = measureLonger();
  return Longer && llvm::any_of(Ragged.log().Accesses, [&](const Access &Made) {
           const ir::Node *At = Made.Where.At;
           return Ragged.endOf(At) == Third.endOf(At) &&
                  Longer->countOf(At) == Third.countOf(At) &&
                  Longer->endOf(At) > Third.endOf(At);
         });
}

Fault RaggedSizes::describe(FaultKind Kind, Witness Who, const Trial &Tried,
                            Intent Why) const {
  Fault Found{Kind, std::move(Who)};
  Found.Under = {From.Kernel, &From};
  for (auto [Size, Given] : llvm::zip(Found.Under.Block, From.Block))
    Size = Given.under(&Tried).value_or(1);
  Found.Input = From.Space->witness(Tried, -1, Why);
  return Found;
}

std::optional<Fault> RaggedSizes::searchOverrun() {
  const std::optional<Footprint> Third = measure(Lengths.Whole[2]);
  if (!Third || Third->ends().empty())
    return std::nullopt;
  const std::optional<Footprint> Ragged = measure(Lengths.Ragged);
  // Where no more threads are at work than there are items, all is well.
  auto HasSurplus = [&](const Access &Made) {
    const unsigned Whole = Third->countOf(Made.Where.At);
    return Whole && Ragged->countOf(Made.Where.At) > Whole * Lengths.Busy;
  };
  // A run that gets through more rounds of a loop goes farther for that alone.
  if (!Ragged || Ragged->log().Accesses.size() > Third->log().Accesses.size() ||
      llvm::none_of(Ragged->log().Accesses, HasSurplus))
    return std::nullopt;
  const std::optional<Footprint> Second = measure(Lengths.Whole[1]);
  if (!Second)
    return std::nullopt;
  std::optional<Fault> Best;
  for (const auto &[Buffer, Reached] : Ragged->ends()) {
    const std::optional<int64_t> End = inferEnd(Buffer, *Second, *Third);
    const auto Past =
        End ? Ragged->firstPast(Buffer, *End, *Second) : std::nullopt;
    if (!Past || !HasSurplus(*Past->Made) ||
        !growsEvenly(Buffer, *Second, *Third))
      continue;
    // A thread that is known to have no item and goes on may fill the padding:
    //   out[i] = i < n ? in[i] : 0;
    const bool MayBePadded =
        isToldOnlyOfTiles() || (Reached >= Third->ends().lookup(Buffer) &&
                                !Ragged->isAlikeUpTo(*Past, *Third));
    if (Best && (MayBePadded || !Best->isLatent())) {
      if (!MayBePadded)
        Best->Siblings.push_back(Past->Made->Where.At);
      continue;
    }
    const Trace &Log = Ragged->log();
    Best =
        describe(FaultKind::OutOfBounds, Log.witness(*Past->Made, Past->Thread),
                 Lengths.Ragged, MayBePadded ? Intent::Unstated : Lengths.Why);
    const Region &About = Log.Regions[Past->Made->Address.Region];
    Best->Object = About.Name;
    Best->Element = About.nameOf(Past->Made->Address.Terms[Past->Thread]);
  }
  if (Best && !Best->isLatent() && hasStrideOfTiles(*Ragged, *Third))
    Best->Input->Why = Intent::Unstated;
  return Best;
}

// The kernel expects a length that ends within a block, and the grid drops it:
//   if (i < n) out[i] = in[i];
//   copy<<<n / 256, 256>>>(in, out, n);
std::optional<Fault> RaggedSizes::searchLeftOver() {
  const std::optional<Footprint> Whole = measure(Lengths.Whole[2]);
  const Access *Write = Whole ? Whole->lastThreadsWrite() : nullptr;
  if (!Write)
    return std::nullopt;
  // The same grid with a shorter length shows whether the kernel heeds that.
  if (const std::optional<Footprint> Guarded =
          measureInWholeGrid(Lengths.Ragged);
      !Guarded || Guarded->lastThreadsWrite())
    return std::nullopt;
  const Witness Who = Whole->log().witness(*Write, 0);
  if (const std::optional<Trial> Short = admitLength(
          From, Lengths.Ragged.Inputs, Lengths.Length, Lengths.Part);
      Short && From.hasLegalBlock(*Short) &&
      llvm::any_of(From.Grid, [&](const LaunchNumber &Axis) {
        return Axis.under(&*Short) == 0;
      }))
    return describe(FaultKind::RoundedDownGrid, Who, *Short, Lengths.Why);
  // With a longer length, a loop over the grid would take that block farther.
  const std::optional<Footprint> Longer = measureLonger();
  const ir::Node *At = Write->Where.At;
  if (!Longer || Longer->endOf(At) != Whole->endOf(At))
    return std::nullopt;
  Fault Found =
      describe(FaultKind::RoundedDownGrid, Who, Lengths.Ragged, Lengths.Why);
  Found.Amount = Lengths.Part;
  return Found;
}

std::optional<Fault> searchRaggedSizes(const Launch &From, TrialRunner &Runs) {
  std::optional<Fault> Latent;
  for (const Series &Each : seriesOf(From)) {
    RaggedSizes Search(From, Each, Runs);
    std::optional<Fault> Found = Each.Why == Intent::GuardedLength
                                     ? Search.searchLeftOver()
                                     : Search.searchOverrun();
    if (Found && !Found->isLatent())
      return Found;
    if (!Latent)
      Latent = std::move(Found);
  }
  return Latent;
}

} // namespace cudatidy::device
