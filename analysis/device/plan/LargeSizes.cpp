// All the inputs that the caller chooses grow together, each until it meets a
// limit of its own. The largest launch whose addresses are plausible shows
// every index that wraps, and the smallest that shows one is the witness.

#include "analysis/device/checkers/Wraps.h"
#include "analysis/device/plan/InputSearch.h"
#include "analysis/device/plan/Trials.h"

namespace cudatidy::device {
namespace {

class LargeSizes {
public:
  LargeSizes(const Launch &From, TrialRunner &Runs, const ir::Node *Elsewhere)
      : From(From), Space(*From.Space), Runs(Runs), Elsewhere(Elsewhere),
        Sizes(Space.where(&Input::IsChosen) & ~From.BlockAxes) {}

  std::optional<Fault> search();

  const ir::Node *WideProduct = nullptr;

private:
  struct Outcome {
    Wraps Seen;
    RunSetup Given;

    bool isRepeatedBy(const std::optional<Outcome> &Other) const {
      return Other && !Other->Seen.Faults.empty() &&
             Other->Seen.Faults.front().Main.At == Seen.Faults.front().Main.At;
    }
  };

  std::optional<Trial> admit(const Numbers &Values, InputSet Grown) const;
  bool findLimits();
  std::vector<Trial> ladder(InputSet Grown) const;
  std::optional<Outcome> attempt(const Trial &Tried);
  std::optional<Fault> climb(ArrayRef<Trial> Rungs);
  InputSet shrink(Outcome &Seen);
  Intent intentOf(const Outcome &Largest, const ir::Node *&Shown) const;
  std::optional<Outcome> withSmall(const Outcome &Seen, InputSet Set);
  Intent checkSibling(const Outcome &Largest, InputSet Needed,
                      const ir::Node *&Shown);
  bool needsHugeSide(const Outcome &Least, InputSet Needed) const;

  const Launch &From;
  const InputSpace &Space;
  TrialRunner &Runs;
  const ir::Node *const Elsewhere;
  const InputSet Sizes;
  /// A small launch, and the most that each input can be while the others stay
  /// as they are there.
  Numbers Small;
  std::vector<int64_t> Limits;
};

} // namespace

std::optional<Trial> LargeSizes::admit(const Numbers &Values,
                                       InputSet Grown) const {
  std::optional<Trial> Tried = Space.repair(Values, Sizes);
  if (!Tried || !Space.surelyAccepts(*Tried, Grown) ||
      Space.firstWrap(*Tried) || !From.hasLegalShape(*Tried) ||
      !From.isPlausible(*Tried))
    return std::nullopt;
  return Tried;
}

bool LargeSizes::findLimits() {
  constexpr int64_t UsualCount = 128;
  std::optional<Trial> Start;
  for (const int64_t Round : {32, 256, 4, 1024, 1}) {
    Numbers Values = roundLengths(From, UsualCount);
    Space.assign(Values, Sizes, Round);
    if ((Start = admit(Values, 0)))
      break;
  }
  if (!Start)
    return false;
  Small = Start->Inputs;
  Limits.resize(Small.size());
  for (const unsigned Index : membersOf(Sizes)) {
    const auto *Past = llvm::partition_point(roundSizes(), [&](int64_t Wanted) {
      Numbers Values = Small;
      Space.assign(Values, only(Index), Wanted);
      if (Wanted <= *Small[Index])
        return true;
      // The greatest number of a type is no plausible size.
      if (Values[Index] != Wanted && Values[Index] >= INT32_MAX - 1)
        return false;
      const std::optional<Trial> Tried = admit(Values, only(Index));
      return Tried &&
             From.SharedBytes.under(&*Tried) <= models::MaxSharedWithOptIn;
    });
    Limits[Index] =
        std::max(*Small[Index], Past == roundSizes().begin() ? 0 : Past[-1]);
  }
  return true;
}

/// Ever larger launches, in which the inputs of \p Grown grow.
std::vector<Trial> LargeSizes::ladder(InputSet Grown) const {
  std::vector<Trial> Rungs;
  Numbers Last;
  for (const int64_t Wanted : roundSizes()) {
    Numbers Values = Small;
    if (Grown != Sizes)
      Space.assign(Values, Sizes & ~Grown & From.inputsOfShape(), 1);
    for (const unsigned Index : membersOf(Grown))
      Space.assign(Values, only(Index), std::min(Wanted, Limits[Index]));
    if (std::exchange(Last, Values) == Values)
      continue;
    // A repair that shrinks the grid leads nowhere.
    if (std::optional<Trial> Tried = admit(Values, 0);
        Tried && (Rungs.empty() ||
                  From.threadsUnder(*Tried) >= From.threadsUnder(Rungs.back())))
      Rungs.push_back(std::move(*Tried));
  }
  return Rungs;
}

std::optional<LargeSizes::Outcome> LargeSizes::attempt(const Trial &Tried) {
  const auto Given = Runs.setUp(From, Tried, Purpose::Extremes);
  const std::optional<RunRecord> Record = Runs.run(Given);
  if (!Given || !Record)
    return std::nullopt;
  WideProduct = WideProduct ? WideProduct : Record->Log.WideProduct;
  return Outcome{findWraps(*Record), *Given};
}

Intent LargeSizes::intentOf(const Outcome &Largest,
                            const ir::Node *&Shown) const {
  const Trial &Tried = *Largest.Given.Tried;
  if ((Shown = Largest.Seen.Widened))
    return Intent::WideResult;
  if ((Shown = Largest.Seen.WideProduct))
    return Intent::WideSibling;
  if (Largest.Seen.DoesResultFit)
    return Intent::ResultFits;
  for (const auto [Parameter, Given] :
       llvm::zip(From.Kernel->Parameters, From.Arguments))
    if (Parameter->Of->isInteger() && Parameter->Of->Bits == 64 &&
        !Given.Integer.Exact && Given.Integer.under(&Tried) > INT32_MAX &&
        (Space.Code.inputsOf(Given.Integer.Of) & From.inputsOfShape()))
      return Intent::WideLength;
  for (const LaunchBuffer &Buffer : From.Buffers)
    if (!Buffer.IsTensor && !Buffer.Bytes.Exact &&
        llvm::is_contained(Largest.Seen.Buffers, Buffer.Origin) &&
        llvm::popcount(Space.Code.inputsOf(Buffer.Bytes.Of)) > 1 &&
        Buffer.Bytes.under(&Tried) > UINT32_MAX) {
      Shown = Buffer.Origin;
      return Intent::WideBuffer;
    }
  return (Shown = Elsewhere) ? Intent::OthersAreWide : Intent::Unstated;
}

/// The run of \p Seen again, with the inputs of \p Set small.
std::optional<LargeSizes::Outcome> LargeSizes::withSmall(const Outcome &Seen,
                                                         InputSet Set) {
  Numbers Values = Seen.Given.Tried->Inputs;
  for (const unsigned Index : membersOf(Set))
    Values[Index] = Small[Index];
  const std::optional<Trial> Tried = admit(Values, 0);
  return Tried ? attempt(*Tried) : std::nullopt;
}

/// A wide product says nothing of other sizes. So it must be large with only
/// those that the fault needs, and must have a factor among them beside the
/// grid's:
///   in[int64_t(image) * pixels];    sums[image * groups];
Intent LargeSizes::checkSibling(const Outcome &Largest, InputSet Needed,
                                const ir::Node *&Shown) {
  const std::optional<Outcome> Alone = withSmall(Largest, Sizes & ~Needed);
  const Intent Why = Alone ? intentOf(*Alone, Shown) : Intent::WideSibling;
  const InputSet Factors = Needed & ~From.inputsOfShape();
  if (Why != Intent::WideSibling || !Alone || !Factors)
    return Why;
  const std::optional<Outcome> Without = withSmall(*Alone, Factors);
  return Without && Without->Seen.WideProduct == Alone->Seen.WideProduct
             ? Intent::Unstated
             : Why;
}

/// Whether a 64-bit number is too long for its 32 bits only because one side of
/// a table is, which none ever is:
///   int column = int(index - row * columns);
bool LargeSizes::needsHugeSide(const Outcome &Least, InputSet Needed) const {
  return Least.Seen.Faults.front().Main.At->Of->Bits == 64 &&
         llvm::any_of(membersOf(Needed & ~From.inputsOfShape()),
                      [&](unsigned Index) {
                        return Least.Given.Tried->Inputs[Index] > INT32_MAX;
                      });
}

/// Makes each input small again that the fault does not need, and returns the
/// others. Those that leave the grid alone are tried together first.
InputSet LargeSizes::shrink(Outcome &Seen) {
  InputSet Needed = 0;
  for (const unsigned Index : membersOf(Sizes))
    if (Seen.Given.Tried->Inputs[Index] > Small[Index])
      Needed |= only(Index);
  auto TryWithout = [&](InputSet Set) {
    if (auto Again = Set ? withSmall(Seen, Set) : std::nullopt;
        Seen.isRepeatedBy(Again) && Again->Seen.IsPlausible) {
      Seen = std::move(*Again);
      Needed &= ~Set;
    }
  };
  TryWithout(Needed & ~From.inputsOfShape());
  for (const unsigned Index : membersOf(Needed))
    TryWithout(only(Index));
  // A small factor of the grid counts too.
  return Needed | (Sizes & From.inputsOfShape());
}

std::optional<Fault> LargeSizes::climb(ArrayRef<Trial> Rungs) {
  if (Rungs.empty())
    return std::nullopt;
  std::optional<Outcome> Largest = attempt(Rungs.back());
  if (Largest && Largest->Seen.Faults.empty())
    return std::nullopt;
  size_t Top = Rungs.size() - 1;
  if (!Largest || !Largest->Seen.IsPlausible) {
    Largest.reset();
    const Trial *Past =
        llvm::partition_point(Rungs.drop_back(), [&](const Trial &Tried) {
          std::optional<Outcome> Seen = attempt(Tried);
          if (!Seen || !Seen->Seen.IsPlausible)
            return false;
          Largest = std::move(Seen);
          return true;
        });
    Top = Past - Rungs.begin() - 1;
  }
  if (!Largest || Largest->Seen.Faults.empty())
    return std::nullopt;

  const ir::Node *Shown = nullptr;
  Intent Why = intentOf(*Largest, Shown);
  Outcome Least = *Largest;
  InputSet Needed = Sizes;
  if (Why != Intent::Unstated) {
    // A product just below 2^32 may pass for a negative number, so one launch
    // without the fault does not end the descent.
    for (unsigned Misses = 0; Misses < 2 && Top > 0;)
      if (auto Smaller = attempt(Rungs[--Top]); Least.isRepeatedBy(Smaller))
        Least = std::move(*Smaller);
      else
        ++Misses;
    Needed = shrink(Least);
  }
  // So many threads have that many items, whatever the first index comes to:
  //   int row = (blockIdx.x * blockDim.x + threadIdx.x) / width;
  if (Why == Intent::ResultFits &&
      From.threadsUnder(*Least.Given.Tried) > INT32_MAX)
    Why = Intent::Unstated;
  // Where the steps ran out before most inputs were made small again, the one
  // that matters may be an order or a degree, which is small by its nature.
  constexpr int MostExtremes = 8;
  if (Runs.isSpent() &&
      llvm::popcount(Needed & ~From.inputsOfShape()) > MostExtremes)
    Why = Intent::Unstated;
  if (Why == Intent::WideSibling)
    Why = checkSibling(*Largest, Needed, Shown);
  if (needsHugeSide(Least, Needed))
    Why = Intent::Unstated;
  Fault Found = Least.Seen.Faults.front();
  Found.Under = Least.Given;
  for (const Fault &Other : llvm::drop_begin(Largest->Seen.Faults))
    Found.Siblings.push_back(Other.Main.At);
  Found.Input = Space.witness(*Found.Under.Tried, Needed, Why);
  Found.Input->Shown = Shown;
  // With no launch in sight the grid is a guess, so some argument must call for
  // it. None does here:
  //   int stride = gridDim.x * gridDim.y * blockDim.x;
  if (!From.Site && Found.Input->Values.empty())
    Found.Input = InputWitness();
  return Found;
}

std::optional<Fault> LargeSizes::search() {
  if (!Sizes || !findLimits())
    return std::nullopt;
  std::optional<Fault> Found = climb(ladder(Sizes));
  // Lengths that grow together never get to 2^31, which one alone may:
  //   int x = blockIdx.x * 32 + threadIdx.x;    // With `int64_t width`.
  const InputSet AlongX = Space.Code.inputsOf(From.Grid[0].Of) & Sizes;
  if ((!Found || Found->isLatent()) && AlongX != Sizes &&
      llvm::has_single_bit(AlongX) &&
      Limits[llvm::countr_zero(AlongX)] > INT32_MAX)
    if (std::optional<Fault> Alone = climb(ladder(AlongX));
        Alone && (!Found || !Alone->isLatent()))
      return Alone;
  return Found;
}

LargeSizeVerdict searchLargeSizes(const Launch &From, TrialRunner &Runs,
                                  const ir::Node *Elsewhere) {
  LargeSizes Search(From, Runs, Elsewhere);
  std::optional<Fault> Wrap = Search.search();
  return {std::move(Wrap), Search.WideProduct};
}

} // namespace cudatidy::device
