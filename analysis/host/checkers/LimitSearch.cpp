#include "analysis/host/checkers/LimitSearch.h"
#include "analysis/models/Cuda.h"

namespace cudatidy::host {
namespace {

using Fault = BadLaunch::Fault;

class LimitSearch {
public:
  explicit LimitSearch(const Launch &Made)
      : Made(Made), Space(*Made.Space), Chosen(Space.where(&Input::IsChosen)) {}

  void searchAxis(unsigned Axis);
  void searchShared(int64_t Static);
  void searchEmpty();
  void searchCluster();
  bool skipsEmpty() const;

  std::vector<BadLaunch> Found;

private:
  InputSet chosenIn(const LaunchNumber &Number) const;
  InputSet raisersOf(const LaunchNumber &Number) const;
  std::optional<Trial> tryWith(InputSet Set, int64_t Wanted) const;
  std::optional<Trial> exceed(const LaunchNumber &Number, int64_t Limit) const;
  bool isClampedIn(InputSet Set, const Trial &Tried) const;
  bool passesNegative(const Trial &Tried) const;
  bool hasStatedBound(InputSet Set) const {
    return (Set & ~Space.where(&Input::IsBounded)) == 0;
  }
  void add(Fault Is, int64_t Number, int64_t Limit, unsigned Axis,
           InputWitness Input) {
    Found.push_back({nullptr,
                     nullptr,
                     Is,
                     Number,
                     Limit,
                     Axis,
                     {},
                     false,
                     std::move(Input)});
  }

  const Launch &Made;
  const InputSpace &Space;
  const InputSet Chosen;
};

} // namespace

/// Its inputs, or none unless the caller chooses them all.
InputSet LimitSearch::chosenIn(const LaunchNumber &Number) const {
  const InputSet Set = Space.Code.inputsOf(Number.Of);
  return Set & ~Chosen ? 0 : Set;
}

/// Gives \p Set one number, and the other inputs modest ones.
std::optional<Trial> LimitSearch::tryWith(InputSet Set, int64_t Wanted) const {
  Numbers Values = Space.unassigned();
  Space.assign(Values, Chosen, models::WarpSize);
  Space.assign(Values, Set, Wanted);
  std::optional<Trial> Tried = Space.repair(Values, Chosen & ~Set);
  if (!Tried || !Space.surelyAccepts(*Tried, Set) || Space.firstWrap(*Tried) ||
      !Made.isPlausible(*Tried))
    return std::nullopt;
  return Tried;
}

/// Its chosen inputs, but for those that only make it smaller:
///   batches = points.numel() / (3 * count);
InputSet LimitSearch::raisersOf(const LaunchNumber &Number) const {
  constexpr int64_t Large = 1 << 20;
  InputSet Set = chosenIn(Number);
  Numbers Values = Space.unassigned();
  Space.assign(Values, Set, Large);
  const std::optional<int64_t> WithAll = Space.evaluate(Values)[Number.Of];
  for (const unsigned Index : membersOf(Set)) {
    Numbers Lowered = Values;
    Space.assign(Lowered, only(Index), models::WarpSize);
    if (WithAll && Space.evaluate(std::move(Lowered))[Number.Of] > WithAll)
      Set &= ~only(Index);
  }
  return Set;
}

/// The first round input under which \p Number is past \p Limit.
std::optional<Trial> LimitSearch::exceed(const LaunchNumber &Number,
                                         int64_t Limit) const {
  const InputSet Set = raisersOf(Number);
  Numbers Values = Space.unassigned();
  Space.assign(Values, Chosen, models::WarpSize);
  for (const int64_t Wanted : Set ? roundSizes() : ArrayRef<int64_t>()) {
    Space.assign(Values, Set, Wanted);
    if (Space.evaluate(Values)[Number.Of] <= Limit)
      continue;
    // An input that no block can have is not one that the code is meant for.
    if (std::optional<Trial> Tried = tryWith(Set, Wanted))
      return Made.hasLegalBlock(*Tried) ? Tried : std::nullopt;
  }
  return std::nullopt;
}

void LimitSearch::searchAxis(unsigned Axis) {
  const LaunchNumber &Blocks = Made.Grid[Axis];
  const std::optional<Trial> Tried = exceed(Blocks, models::MaxGrid[Axis]);
  if (!Tried)
    return;
  const InputSet Set = chosenIn(Blocks);
  const int64_t Number = *Blocks.under(&*Tried);
  // A quotient gets there only for a length that is many times the limit.
  const auto IsFactor = [&](unsigned Index) {
    return Tried->Inputs[Index] <= Number / 2;
  };
  Intent Why = Intent::Unstated;
  if (hasStatedBound(Set))
    Why = Intent::StatedBound;
  else if (llvm::popcount(raisersOf(Blocks)) > 1 &&
           llvm::all_of(membersOf(Set), IsFactor))
    Why = Intent::ProductOfSizes;
  add(Fault::GridAxis, Number, models::MaxGrid[Axis], Axis,
      Space.witness(*Tried, Set, Why));
}

/// Whether the block grows with \p Set at first, and has stopped by \p Tried:
///   threads = min(width, 1024);
bool LimitSearch::isClampedIn(InputSet Set, const Trial &Tried) const {
  Numbers Larger = Tried.Inputs;
  for (const unsigned Index : membersOf(Set))
    Larger[Index] = *Larger[Index] * 2;
  const Trial Next = Space.evaluate(std::move(Larger));
  return llvm::any_of(Made.Block, [&](const LaunchNumber &Axis) {
    return Space.Code.inputsOf(Axis.Of) & Set && Axis.under(&Tried) &&
           Axis.under(&Tried) == Axis.under(&Next);
  });
}

void LimitSearch::searchShared(int64_t Static) {
  const std::optional<Trial> Tried =
      exceed(Made.SharedBytes, models::MaxSharedWithoutOptIn - Static);
  if (!Tried)
    return;
  const InputSet Set = chosenIn(Made.SharedBytes);
  Intent Why = Intent::Unstated;
  if (hasStatedBound(Set))
    Why = Intent::StatedBound;
  else if (isClampedIn(Set, *Tried))
    Why = Intent::ClampedShape;
  add(Fault::TooMuchShared, *Made.SharedBytes.under(&*Tried),
      models::MaxSharedWithoutOptIn - Static, 0,
      Space.witness(*Tried, Set, Why));
}

/// Whether the kernel is told a count below 0. The inputs then break a relation
/// that the launcher relies on:
///   if (unsigned fluid = all - walls) move<<<(fluid + 255) / 256,
///   256>>>(fluid);
bool LimitSearch::passesNegative(const Trial &Tried) const {
  bool Found = false;
  Made.forEachValue([&](const LaunchValue &Given) {
    Found |=
        !Given.Integer.Exact && Given.Integer.under(&Tried).value_or(0) < 0;
  });
  return Found;
}

// A launcher that turns away the lengths that are too large has said which it
// takes, and 0 is among them:
//   if (n > INT_MAX) return tooLarge;
//   scale<<<(n + 255) / 256, 256>>>(data, n);
void LimitSearch::searchEmpty() {
  for (const auto [Axis, Blocks] : llvm::enumerate(Made.Grid))
    for (const unsigned Index : membersOf(chosenIn(Blocks))) {
      const Input &Length = Space.Inputs[Index];
      const std::optional<Trial> Tried = tryWith(only(Index), 0);
      if (!Tried || Tried->Inputs[Index] != 0 || Blocks.under(&*Tried) != 0 ||
          !Made.hasLegalBlock(*Tried) || passesNegative(*Tried))
        continue;
      const bool IsStated =
          Length.IsBounded && Length.Allowed.high() >= INT32_MAX - 1;
      return add(
          Fault::GridAxis, 0, models::MaxGrid[Axis], Axis,
          Space.witness(*Tried, only(Index),
                        IsStated ? Intent::StatedBound : Intent::Unstated));
    }
}

bool LimitSearch::skipsEmpty() const {
  for (const LaunchNumber &Blocks : Made.Grid)
    for (const unsigned Index : membersOf(chosenIn(Blocks))) {
      const std::optional<Trial> Least = tryWith(only(Index), 1);
      if (!Least || Least->Inputs[Index] != 1)
        continue;
      // A test for whole tiles turns 0 away too, and sends it elsewhere:
      //   if (n % 128 == 0) whole<<<...>>>(); else ragged<<<...>>>();
      constexpr int64_t Round = 4096;
      Numbers Values = Least->Inputs;
      Values[Index] = Round;
      if (!Space.accepts(Space.evaluate(Values)))
        continue;
      Values[Index] = 0;
      if (const Trial Empty = Space.evaluate(std::move(Values));
          Blocks.under(&Empty) == 0 && !Space.accepts(Empty))
        return true;
    }
  return false;
}

// A grid that is rounded up to whole blocks is meant for any length, but it has
// to be whole clusters too:
//   __global__ void __cluster_dims__(4, 1, 1) sum(...);
//   sum<<<(n + 127) / 128, 128>>>(data, n);
void LimitSearch::searchCluster() {
  constexpr int64_t Ragged = 1000;
  const auto Cluster = Made.clusterShape();
  for (unsigned Axis = 0; Cluster && Axis < 3; ++Axis) {
    const InputSet Set = chosenIn(Made.Grid[Axis]);
    const unsigned Size = (*Cluster)[Axis];
    for (const int64_t Length : {Ragged, Ragged + Ragged / 5, Ragged / 10})
      if (const auto Tried =
              Set && Size > 1 ? tryWith(Set, Length) : std::nullopt;
          Tried && Made.hasLegalShape(*Tried))
        if (const int64_t Blocks = Made.Grid[Axis].under(&*Tried).value_or(0);
            Blocks % Size != 0)
          return add(Fault::RaggedCluster, Blocks, Size, Axis,
                     Space.witness(*Tried, Set,
                                   Set & Made.RoundedUp ? Intent::RoundedGrid
                                                        : Intent::Unstated));
  }
}

std::vector<BadLaunch> searchLimits(const Launch &Made, int64_t StaticShared) {
  LimitSearch Search(Made);
  Search.searchAxis(1);
  Search.searchAxis(2);
  Search.searchShared(StaticShared);
  Search.searchEmpty();
  Search.searchCluster();
  return std::move(Search.Found);
}

bool skipsEmptyGrid(const Launch &Made) {
  return LimitSearch(Made).skipsEmpty();
}

} // namespace cudatidy::host
