#include "analysis/host/checkers/TrialValues.h"
#include "analysis/Budgets.h"
#include "analysis/symbolic/Object.h"

namespace cudatidy::host {

static bool isUnknown(Value V) {
  return V->isInput() || V->is(Operator::Opaque);
}

/// Whether \p V stands for a formula that is not followed, as an element of a
/// table does that a loop has filled.
static bool isBlurred(Value V) {
  return V->IsBlurred || (V->Is == Kind::Initial && (*V)[1]->IsBlurred);
}

MaybeNumber Valuation::evaluate(Value V) const {
  if (!V || V->object())
    return std::nullopt;
  if (const std::optional<int64_t> Number = Known.number(V))
    return LaunchNumber{*Number};
  if (const auto *Trial = Trials.find(V); Trial != Trials.end())
    return LaunchNumber{Trial->second, true};
  if (V->Is == Kind::Select) {
    const MaybeNumber Gate = evaluate((*V)[0]);
    MaybeNumber Chosen = Gate ? evaluate((*V)[Gate->Value ? 1 : 2]) : Gate;
    if (Chosen)
      Chosen->IsTrial |= Gate->IsTrial;
    return Chosen;
  }
  if (isUnknown(V) ||
      !llvm::is_contained(
          {Kind::Affine, Kind::Sum, Kind::Operation, Kind::Test}, V->Is))
    return std::nullopt;

  SmallVector<int64_t, 4> Parts;
  bool IsTrial = false;
  for (const Value Operand : V->Operands) {
    const MaybeNumber Part = evaluate(Operand);
    if (!Part)
      return std::nullopt;
    Parts.push_back(Part->Value);
    IsTrial |= Part->IsTrial;
  }
  std::optional<int64_t> Result;
  if (V->Is == Kind::Test) {
    Result = V->Number <= Parts[0] && Parts[0] <= V->Upper;
  } else if (V->Is == Kind::Operation) {
    Result =
        computeExactly(static_cast<Operator>(V->Number), Parts[0], Parts[1]);
  } else {
    if (V->Is == Kind::Affine)
      Parts.append({V->Upper, V->Number, 1});
    Range Total = Range::only(0);
    for (size_t I = 0; I < Parts.size(); I += 2)
      Total = Range::only(Parts[I]).scaled(Parts[I + 1], Total);
    Result = Total.single();
  }
  return Result ? MaybeNumber({*Result, IsTrial}) : std::nullopt;
}

// Nothing says that a trial length is within what a fixed buffer was made for.
MaybeNumber Valuation::evaluateSize(Value V) const {
  const MaybeNumber Size = evaluate(V);
  return !Size || (HasLengths && (GridIsLoose || !Size->IsTrial)) ? std::nullopt
                                                                  : Size;
}

std::optional<std::pair<Value, Value>> asRoundedUp(Value V) {
  // (n - 1) / d + 1, and n / d + 1, which rounds up more than it must.
  if (V->Is == Kind::Affine && V->Upper == 1 && V->Number == 1 &&
      (*V)[0]->is(Operator::Divide))
    return std::pair((*(*V)[0])[0], (*(*V)[0])[1]);
  if (!V->is(Operator::Divide))
    return std::nullopt;
  const Value Top = (*V)[0], Divisor = (*V)[1];
  if (Top->Is == Kind::Affine &&
      (Divisor->integer() ? Top->Number == Divisor->Number - 1
                          : Top->Number == -1))
    return std::pair((*Top)[0], Divisor);
  return std::nullopt;
}

/// Visits the terms that the values depend on, given the choices made.
static void forEachLive(ArrayRef<Value> Values, const Assumptions &Known,
                        llvm::function_ref<void(Value)> Visit) {
  for (const Value V : Values)
    if (V)
      forEachTerm(V, [&](Value Part) {
        if (const Value Chosen = Known.resolve(Part); Chosen != Part) {
          forEachLive(Chosen, Known, Visit);
          return false;
        }
        if (Known.number(Part))
          return false;
        Visit(Part);
        return !isUnknown(Part) && !Part->object();
      });
}

static void decide(ArrayRef<Value> All, const Assumptions &Known,
                   std::vector<Assumptions> &Decided) {
  Value Gate = nullptr;
  forEachLive(All, Known, [&](Value Part) {
    if (!Gate && Part->Is == Kind::Select)
      Gate = (*Part)[0];
  });
  if (!Gate) {
    // A choice may clash with a fact about a formula that holds it.
    if (llvm::none_of(Known.facts(), [&](const Assumptions::Fact &Each) {
          return Known.rangeOf(Each.first).empty();
        }))
      Decided.push_back(Known);
    return;
  }
  for (const bool Holds : {true, false}) {
    Assumptions Side = Known;
    if (Decided.size() == budget::host::LaunchChoices ||
        !Side.assume(Gate, Holds))
      continue;
    if (Side.truth(Gate))
      decide(All, Side, Decided);
    else
      Decided.push_back(std::move(Side));
  }
}

static bool isConsistent(const Valuation &Tried, const LaunchTerms &Request) {
  for (const auto &[Term, Allowed] : Tried.Known.facts()) {
    // With no facts, so that the term is computed and not looked up.
    Valuation Plain({});
    Plain.Trials = Tried.Trials;
    if (const MaybeNumber Number = Plain.evaluate(Term);
        Number && !Allowed.contains(Number->Value))
      return false;
  }
  int64_t Threads = 1;
  for (const std::vector<Value> *Shape : {&Request.Grid, &Request.Block})
    for (const Value Axis : *Shape)
      if (const MaybeNumber Number = Tried.evaluate(Axis);
          Number && Number->IsTrial) {
        if (Number->Value < 1 || Number->Value > models::MaxGrid[1])
          return false;
        Threads *= Shape == &Request.Block ? Number->Value : 1;
      }
  return Threads <= models::MaxThreadsPerBlock;
}

namespace {

/// The unknowns of one launch, by what they are.
struct Unknowns {
  Unknowns(const LaunchTerms &Request, const Assumptions &Known) {
    for (const Value Axis : Request.Block)
      if (Axis && isUnknown(Known.resolve(Axis)) && !Known.number(Axis))
        BlockAxes.insert(Known.resolve(Axis));
    auto UnknownsIn = [&](ArrayRef<Value> Values) {
      llvm::SmallSetVector<Value, 4> Found;
      forEachLive(Values, Known, [&](Value Part) {
        if (isUnknown(Part) && !isBlurred(Part) && !BlockAxes.contains(Part))
          Found.insert(Part);
      });
      return Found;
    };
    const auto InSizes = UnknownsIn(Request.Sizes);
    Lengths = UnknownsIn(Request.Grid);
    GridIsLoose = llvm::any_of(
        Lengths, [&](Value Length) { return !InSizes.contains(Length); });
    // A block size that only a `switch` tells may follow from the length.
    GridIsLoose |= llvm::any_of(Request.Block, [&](Value Axis) {
      return Axis && !Known.resolve(Axis)->integer() && Known.number(Axis);
    });
    Lengths.set_union(UnknownsIn(Request.Block));
    for (const Value Passed : UnknownsIn(Request.Others))
      if (InSizes.contains(Passed))
        Lengths.insert(Passed);
    // What a size is divided by is no length. If the kernel is not told of it,
    // it has its own copy of that number, such as the width of a warp.
    forEachLive(Request.Sizes, Known, [&](Value Part) {
      if (Part->is(Operator::Divide))
        for (const Value Divisor : UnknownsIn((*Part)[1]))
          if (!llvm::is_contained(Request.Others, Divisor))
            Lengths.remove(Divisor);
    });
    // Only a grid that is rounded up shows that ragged lengths are expected.
    forEachLive(Request.Grid, Known, [&](Value Part) {
      if (const auto Division = asRoundedUp(Part))
        forEachLive(Division->first, Known, [&](Value Inner) {
          if (Lengths.contains(Inner))
            Ragged.insert(Inner);
        });
    });
  }

  llvm::SmallSetVector<Value, 4> BlockAxes, Lengths, Ragged;
  bool GridIsLoose;
};

} // namespace

static std::optional<Valuation> tryLengths(const LaunchTerms &Request,
                                           const Assumptions &Known,
                                           const Unknowns &Open, bool Ragged) {
  static constexpr int64_t Block[] = {256, 16, 8};
  static constexpr int64_t Rounds[] = {1024, 256, 128,  64,    32,
                                       16,   8,   4096, 65536, 1 << 20};
  // A product of several lengths stays small enough for 32 bits.
  const size_t Skipped = Open.Lengths.size() < 3   ? 0
                         : Open.Lengths.size() < 4 ? 1
                                                   : 3;
  for (const int64_t Round : ArrayRef(Rounds).drop_front(Skipped)) {
    // A block along one axis is meant to have at least a warp.
    if (Open.BlockAxes.size() == 1 && Round < 32 && Request.Block[1] &&
        Request.Block[1]->integer() == 1)
      continue;
    Valuation Tried(Known);
    Tried.HasLengths = !Open.Lengths.empty() || !Open.BlockAxes.empty();
    Tried.GridIsLoose = Open.GridIsLoose;
    for (const Value Axis : Open.BlockAxes)
      Tried.Trials[Axis] = std::min(Round, Block[Open.BlockAxes.size() - 1]);
    for (const Value Length : Open.Lengths)
      Tried.Trials[Length] = Ragged && Open.Ragged.contains(Length)
                                 ? Round - std::max<int64_t>(Round / 40, 3)
                                 : Round;
    if (llvm::all_of(Tried.Trials,
                     [&](const auto &Trial) {
                       return Known.rangeOf(Trial.first).contains(Trial.second);
                     }) &&
        isConsistent(Tried, Request))
      return Tried;
  }
  return std::nullopt;
}

std::vector<Valuation> valuationsOf(const LaunchTerms &Request,
                                    const Assumptions &Known) {
  std::vector<Assumptions> Decided;
  decide(llvm::to_vector_of<Value>(llvm::concat<const Value>(
             Request.Block, Request.Grid, Request.Sizes, Request.Others)),
         Known, Decided);
  std::vector<Valuation> Result;
  for (Assumptions &Each : Decided) {
    const Unknowns Open(Request, Each);
    const size_t Before = Result.size();
    for (const bool Ragged : {false, true})
      if (Open.Lengths.size() <= budget::host::LaunchUnknowns &&
          (!Ragged || !Open.Ragged.empty()))
        if (auto Tried = tryLengths(Request, Each, Open, Ragged))
          Result.push_back(std::move(*Tried));
    if (Result.size() == Before)
      Result.emplace_back(std::move(Each));
  }
  return Result;
}

} // namespace cudatidy::host
