// The period comes from the numbers that the grid's formula gives, so it does
// not matter how the rounding is written.

#include "analysis/device/plan/Periods.h"
#include "analysis/Budgets.h"
#include "analysis/device/plan/Trials.h"

namespace cudatidy::device {

constexpr int64_t OtherLengths = 64;

std::optional<Trial> admitLength(const Launch &From, Numbers Base,
                                 unsigned Length, int64_t Number) {
  Base[Length] = Number;
  Trial Tried = From.Space->evaluate(std::move(Base));
  if (!From.Space->surelyAccepts(Tried, only(Length)))
    return std::nullopt;
  return Tried;
}

namespace {

/// Varies one length, and keeps the others.
class PeriodFinder {
public:
  PeriodFinder(const Launch &From, Numbers Base, unsigned Length)
      : From(From), Base(std::move(Base)), Length(Length) {}

  std::optional<Series> ofGrid() const;
  std::optional<Series> ofTest() const;

private:
  struct Stairs {
    /// The last length of a step, and how many steps lead up to its end.
    int64_t End, Period, Count;
  };

  Trial with(int64_t Number) const;
  int64_t threadsAlong(unsigned Axis, int64_t Number) const;
  std::optional<int64_t> endOfStep(unsigned Axis, int64_t Start) const;
  std::optional<Stairs> stairsOf(unsigned Axis) const;
  bool isTold(int64_t Number, int64_t Argument) const;
  bool isArgument(int64_t Period) const;
  std::optional<Series> complete(Series Made, int64_t First) const;

  const Launch &From;
  const Numbers Base;
  const unsigned Length;
};

} // namespace

Trial PeriodFinder::with(int64_t Number) const {
  Numbers Values = Base;
  Values[Length] = Number;
  return From.Space->evaluate(std::move(Values));
}

int64_t PeriodFinder::threadsAlong(unsigned Axis, int64_t Number) const {
  const Trial Tried = with(Number);
  return std::clamp<int64_t>(From.Grid[Axis].under(&Tried).value_or(0), 0,
                             INT32_MAX) *
         std::clamp<int64_t>(From.Block[Axis].under(&Tried).value_or(0), 0,
                             INT32_MAX);
}

/// The greatest length that gets as many threads as \p Start.
std::optional<int64_t> PeriodFinder::endOfStep(unsigned Axis,
                                               int64_t Start) const {
  constexpr int64_t LongestStep = 1 << 20;
  const int64_t Threads = threadsAlong(Axis, Start);
  int64_t Low = Start, High = Start + 1;
  for (; threadsAlong(Axis, High) == Threads; High += High - Start) {
    if (High - Start > LongestStep)
      return std::nullopt;
    Low = High;
  }
  while (High - Low > 1) {
    const int64_t Middle = (Low + High) / 2;
    (threadsAlong(Axis, Middle) == Threads ? Low : High) = Middle;
  }
  return Low;
}

/// The third of three even steps.
std::optional<PeriodFinder::Stairs>
PeriodFinder::stairsOf(unsigned Axis) const {
  std::array<int64_t, 3> Ends{};
  int64_t Start = 2 * OtherLengths;
  for (int64_t &End : Ends) {
    const std::optional<int64_t> Found = endOfStep(Axis, Start);
    if (!Found)
      return std::nullopt;
    Start = (End = *Found) + 1;
  }
  const int64_t Threads = threadsAlong(Axis, Ends[2]);
  const int64_t Rise = Threads - threadsAlong(Axis, Ends[1]);
  if (Ends[2] - Ends[1] != Ends[1] - Ends[0] || Rise <= 0)
    return std::nullopt;
  return Stairs{Ends[2], Ends[2] - Ends[1], Threads / Rise};
}

/// Whether the kernel is given \p Argument where the length is \p Number.
bool PeriodFinder::isTold(int64_t Number, int64_t Argument) const {
  const Trial Tried = with(Number);
  bool Found = false;
  From.forEachValue([&](const LaunchValue &Given) {
    Found |= Given.Integer.under(&Tried) == Argument;
  });
  return Found;
}

/// A tile that the kernel is told is a setting, and whoever chooses it can
/// choose one that leaves no rest:
///   scale<<<plan.channels / plan.channelsPerBlock, 320>>>(data, plan);
bool PeriodFinder::isArgument(int64_t Period) const {
  const Trial Tried = with(3 * Period);
  bool Found = false;
  From.forEachValue([&](const LaunchValue &Given) {
    Found |= Given.Integer.under(&Tried) == Period &&
             (Given.Integer.Exact ||
              From.Space->Code.inputsOf(Given.Integer.Of) &
                  From.inputsOfShape() & ~From.BlockAxes & ~only(Length));
  });
  return Found;
}

std::optional<Series> PeriodFinder::complete(Series Made, int64_t First) const {
  for (auto [Index, Whole] : llvm::enumerate(Made.Whole))
    if (!From.hasLegalShape(Whole = with(First + int64_t(Index) * Made.Period)))
      return std::nullopt;
  std::optional<Trial> Ragged =
      admitLength(From, Base, Length, First + Made.Period + Made.Part);
  if (!Ragged)
    return std::nullopt;
  Made.Ragged = std::move(*Ragged);
  // A kernel that is told only a padded length is meant for padded buffers.
  bool IsTold = false;
  From.forEachValue([&](const LaunchValue &Given) {
    const auto Number = Given.Integer.under(&Made.Ragged);
    IsTold |= Number != Given.Integer.under(&Made.Whole[1]) &&
              Number != Given.Integer.under(&Made.Whole[2]);
  });
  return IsTold ? std::optional(std::move(Made)) : std::nullopt;
}

// Half a period is the mildest ragged length. It is still a multiple of the
// vectors and of the packed groups that a kernel may take for granted.
std::optional<Series> PeriodFinder::ofGrid() const {
  SmallVector<Stairs, 3> All;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (!(From.Space->inputsOf({From.Grid[Axis].Of, From.Block[Axis].Of}) &
          only(Length)))
      continue;
    // The caller is trusted to choose the block for which the grid is rounded:
    //   add<<<(n + 127) / 128, threads>>>(data, n);
    if (From.Space->Code.inputsOf(From.Block[Axis].Of) & From.BlockAxes &
        ~From.Space->Code.inputsOf(From.Grid[Axis].Of) & ~only(Length))
      return std::nullopt;
    const std::optional<Stairs> Found = stairsOf(Axis);
    if (!Found)
      return std::nullopt;
    if (Found->Period > 1)
      All.push_back(*Found);
  }
  if (All.empty())
    return std::nullopt;
  llvm::sort(All, [](Stairs A, Stairs B) { return A.Period < B.Period; });
  const auto [End, Period, Count] = All.back();
  const int64_t Missing = All.front().Period / 2;
  Series Made{Length, Intent::RoundedGrid, {},    {},
              Period, Period - Missing,    Count, 1};
  for (const Stairs &Each : All) {
    if (Period % Each.Period != 0)
      return std::nullopt;
    Made.Busy *= 1 - double(Missing) / double(Each.Period);
  }
  // A step may end on a few items that a division drops: (n / 8 + 255) / 256
  const int64_t Dropped = End % Period <= Period / 8 ? End % Period : 0;
  // Steps of two look alike either way, unless the kernel is told the count:
  //   blocks = (last - first + 1) / 2;    threads = width / 2;
  const int64_t Slack = Count * Period - (End - Period / 2);
  if (Slack > 0 || (Slack == 0 && isTold(End, Count * Period)))
    return complete(std::move(Made), End - Dropped - 2 * Period);
  if (isArgument(Period))
    return std::nullopt;
  // In a grid that is rounded down, the first length of a step is whole.
  Made.Why = Intent::GuardedLength;
  return complete(std::move(Made), End + 1 - 2 * Period);
}

// The launcher says which multiples it takes, and the kernel may need more:
//   if (n % 32 != 0) return false;
//   for (int base = 0; base < n; base += 64) sum += in[base + threadIdx.x];
std::optional<Series> PeriodFinder::ofTest() const {
  constexpr int64_t Period = 1024;
  auto Passes = [&](int64_t More) {
    return From.Space->accepts(with(2 * Period + More));
  };
  if (!Passes(0) || Passes(1))
    return std::nullopt;
  for (int64_t Multiple = 2; Multiple < Period; Multiple *= 2)
    if (Passes(Multiple))
      return complete(
          {Length, Intent::TestedMultiple, {}, {}, Period, Multiple, 3, 0},
          Period);
  return std::nullopt;
}

static std::optional<Series> seriesFor(const Launch &From, unsigned Length) {
  const InputSpace &Space = *From.Space;
  Numbers Base = roundLengths(From, OtherLengths);
  if (!(From.inputsOfShape() & only(Length)))
    return PeriodFinder(From, Base, Length).ofTest();
  // Large factors would make every length whole:
  //   blocks = (rows * columns + 255) / 256;
  InputSet Factors = 0;
  for (const LaunchNumber &Axis : From.Grid)
    if (const InputSet Uses = Space.Code.inputsOf(Axis.Of); Uses & only(Length))
      Factors |= Uses & Space.where(&Input::IsChosen) & ~From.BlockAxes;
  for (const int64_t Factor : {1, 4, 32}) {
    Space.assign(Base, Factors, Factor);
    if (std::optional<Series> Made = PeriodFinder(From, Base, Length).ofGrid())
      return Made;
    if (Factors == only(Length))
      break;
  }
  return std::nullopt;
}

std::vector<Series> seriesOf(const Launch &From) {
  std::vector<Series> All;
  for (const unsigned Length :
       membersOf(From.Space->where(&Input::IsChosen) & ~From.BlockAxes))
    if (All.size() < budget::inputs::RaggedLengths)
      if (std::optional<Series> Made = seriesFor(From, Length))
        All.push_back(std::move(*Made));
  return All;
}

} // namespace cudatidy::device
