// Looks for an input under which a size that the host holds in 32 bits wraps,
// on its way to an allocation, a copy or a kernel.

#include "analysis/Budgets.h"
#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/checkers/Choices.h"
#include "analysis/host/checkers/SpaceBuilder.h"
#include "analysis/host/engine/Runtime.h"

namespace cudatidy::host {
namespace {

/// Where a size goes.
struct Sink {
  Value Size;
  const Site *At;

  /// The grid along x, if the size is a kernel's argument of 32 bits.
  Value Grid = nullptr;
  /// It has no other axis. One side of an image is never that long.
  bool IsGridFlat = false;
};

class OverflowChecker : public Checker {
public:
  explicit OverflowChecker(const InputTracker &Tracker) : Tracker(Tracker) {}

  void beginEntry() override { Judged.clear(); }
  void beforeCall(Path &P, const ApiCall &Call) override {
    if (Call.isQueued() || Call.Api.Resource == models::Family::Custom)
      check(P, {bytesOf(*R, Call), Call.At});
  }
  void onLaunch(Path &P, const LaunchCall &Call) override {
    for (const LaunchPart *Each : Call.Scalars)
      if (const ir::Type &Of = *Each->Holder->Of; Of.Is == ir::Type::Integer)
        check(P, {Each->Held, Call.At, Of.Bits == 32 ? Call.Grid[0] : nullptr,
                  P.Known.number(Call.Grid[1]) == 1});
  }

private:
  void check(const Path &P, const Sink &Into);
  void search(const Path &P, const Sink &Into, const Narrowing &Step);

  const InputTracker &Tracker;
  llvm::DenseSet<std::pair<const Node *, const Node *>> Judged;
};

} // namespace

void OverflowChecker::check(const Path &P, const Sink &Into) {
  // The callers of any other entry are in sight, and say what is passed.
  if (!R->Entry.IsRoot || R->Quiet || R->LacksCode)
    return;
  forEachLive(Into.Size, P.Known, [&](Value Part) {
    if (Part->Is != Kind::Affine)
      for (const Narrowing &Step : Tracker.narrowingsOf(Part))
        if ((Step.IsWidenedWhole ||
             (Step.Widened && Step.At->Is == Op::Binary) ||
             (Into.Grid && Step.Held == Into.Size)) &&
            Judged.insert({Step.At, Into.At->Node}).second)
          search(P, Into, Step);
  });
}

static Intent intentOf(const Narrowing &Step, const Sink &Into, InputSet Sizes,
                       InputSet InGrid, const InputSpace &Space) {
  const bool IsProduct = llvm::popcount(Sizes) > 1;
  if (Step.At->Is == Op::Convert) {
    // The grid is right for a length that the kernel cannot be told:
    //   blocks = (count + 255) / 256;
    //   scale<<<blocks, 256>>>(data, int(count));
    const bool IsGridWide = Into.Grid && Into.IsGridFlat &&
                            Into.Grid->Id < Step.Age && (Sizes & ~InGrid) == 0;
    return (Sizes & ~Space.where(&Input::IsWide)) == 0 &&
                   (Into.Grid ? IsGridWide : IsProduct)
               ? Intent::WideLength
               : Intent::Unstated;
  }
  // Two sizes wrap only past 46,340 each, but three do past 1,290:
  //   size_t bytes = width * height * depth * sizeof(float);
  const bool IsVolume = Step.IsKeptWide && llvm::popcount(Sizes) > 2;
  return (Step.IsMeantWide || IsVolume) && !Into.Grid && IsProduct
             ? Intent::WideResult
             : Intent::Unstated;
}

/// \p Tried with ordinary numbers for \p Divisors, if they make \p Size small.
/// Its product then wraps although no buffer is large:
///   int samples = atoms * steps / interval;
static std::optional<Trial> withSmallResult(const InputSpace &Space,
                                            const Trial &Tried, Formula Size,
                                            InputSet Divisors) {
  constexpr int64_t Ordinary = 1024, SmallSize = INT32_MAX / 16;
  Numbers Values = Tried.Inputs;
  Space.assign(Values, Divisors, Ordinary);
  Trial Divided = Space.evaluate(std::move(Values));
  if (!Divisors || Tried[Size] <= INT32_MAX ||
      Divided[Size].value_or(INT64_MAX) > SmallSize ||
      !Space.surelyAccepts(Divided, Divisors))
    return std::nullopt;
  return Divided;
}

void OverflowChecker::search(const Path &P, const Sink &Into,
                             const Narrowing &Step) {
  SpaceBuilder Builder(Tracker, P, P.Known);
  const NarrowStep Sought{Builder.formulaOf(Step.Held), Step.At};
  const Formula Size = Builder.formulaOf(Into.Size);
  const InputSet Sizes = Builder.inputsOf(Step.Held);
  const InputSet InSize = Builder.inputsOf(Into.Size);
  const Formula Blocks = Builder.formulaOf(Into.Grid);
  const InputSet InGrid = Builder.inputsOf(Into.Grid);
  const std::shared_ptr<const InputSpace> Space = Builder.finish();
  const InputSet Chosen = Space->where(&Input::IsChosen);
  if (!Sizes || Sizes & ~Chosen)
    return;
  Numbers Values = Space->unassigned();
  Space->assign(Values, Chosen, 1);
  for (const int64_t Wanted : roundSizes()) {
    Space->assign(Values, Sizes, Wanted);
    if (!Sought.wraps(Space->evaluate(Values)))
      continue;
    const std::optional<Trial> Tried = Space->repair(Values, Chosen & ~Sizes);
    if (!Tried || !Space->surelyAccepts(*Tried, Sizes))
      continue;
    // Of several steps that wrap, the first is to blame.
    const std::optional<int64_t> Total = (*Tried)[Size];
    if (!Total || *Total > budget::inputs::MostBytes ||
        (*Tried)[Blocks] > models::MaxGrid[0] ||
        Space->firstWrap(*Tried)->At != Step.At)
      return;
    SizeOverflow Found{
        Step.At, Into.At, *(*Tried)[Sought.Of],
        Space->witness(*Tried, Sizes,
                       intentOf(Step, Into, Sizes, InGrid, *Space))};
    if (const InputSet Divisors = InSize & Chosen & ~Sizes;
        Found.Input.Why == Intent::Unstated && Step.At->Is == Op::Binary)
      if (const auto Small = withSmallResult(*Space, *Tried, Size, Divisors))
        Found.Input =
            Space->witness(*Small, Sizes | Divisors, Intent::ResultFits);
    if (Found.Input.Why == Intent::WideResult)
      Found.Input.Shown = Step.Widened;
    return R->Facts.SizeOverflows.push_back(std::move(Found));
  }
}

void addOverflowChecker(Dispatcher &Events, const InputTracker &Tracker) {
  Events.add<OverflowChecker>(Tracker);
}

} // namespace cudatidy::host
