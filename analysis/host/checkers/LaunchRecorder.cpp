#include "analysis/host/checkers/LaunchRecorder.h"
#include "analysis/Budgets.h"
#include "analysis/host/checkers/LaunchLimits.h"

namespace cudatidy::host {

using models::Role;

static bool isDeviceBuffer(const Path &P, Value Address) {
  return Address->object() && withoutOffset(Address) == Address->Root &&
         P.find(Address->Root) &&
         models::isLinearDeviceMemory(Address->object()->Family);
}

LaunchValue LaunchRecorder::describe(const Path &P, const LaunchCall &Call,
                                     const LaunchPart &Given,
                                     const Valuation &Case, Launch &Result,
                                     std::vector<Value> &Buffers) {
  constexpr unsigned AllocationAlignment = 256;
  LaunchValue Described;
  for (const LaunchPart &Member : Given.Members)
    if (LaunchValue Inner = describe(P, Call, Member, Case, Result, Buffers);
        Inner.Integer || Inner.BlockAxis || Inner.Buffer ||
        !Inner.Members.empty())
      Described.Members.emplace_back(cast<ir::Field>(Member.Holder),
                                     std::move(Inner));
  if (!Given.Held)
    return Described;
  if (!isDeviceBuffer(P, Given.Held)) {
    Described.Integer = Case.evaluate(Given.Held);
    if (const Range Values = Case.Known.rangeOf(Given.Held); !Values.empty())
      Described.Most = Values.high();
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (Given.Held == Call.Block[Axis] && !Given.Held->integer())
        Described.BlockAxis = Axis;
    return Described;
  }
  const Value Root = Given.Held->Root;
  Described.Buffer = llvm::find(Buffers, Root) - Buffers.begin();
  Described.Offset = Case.evaluate(R->T.subtract(Given.Held, Root));
  if (*Described.Buffer == Buffers.size()) {
    Buffers.push_back(Root);
    const std::optional<int64_t> From = Written.unwrittenFrom(P, Root, Call);
    Result.Buffers.push_back(
        {Root->object()->Made->Node, Case.evaluateSize(P.find(Root)->Bytes),
         AllocationAlignment,
         // A captured launch runs later, perhaps after a fill.
         From && !R->LacksCode && P.Capturing == Path::Capture::Off,
         From.value_or(0)});
  }
  return Described;
}

void LaunchRecorder::record(const Path &P, const LaunchCall &Call,
                            const Valuation &Case, Launch Result) {
  std::vector<Value> Buffers;
  for (const LaunchPart &Given : Call.Parts)
    Result.Arguments.push_back(describe(P, Call, Given, Case, Result, Buffers));
  for (const auto &[Unknown, Number] : Case.Trials)
    if (std::pair Trial(nameOfValue(Unknown), Number);
        !Trial.first.empty() && !llvm::is_contained(Result.Trials, Trial))
      Result.Trials.push_back(std::move(Trial));
  std::vector<Launch> &List = R->Entry.IsRoot ? R->Facts.Launches : Unrooted;
  // In a loop, the launches of other rounds may write the rest.
  for (const auto [Index, Buffer] : llvm::enumerate(Buffers))
    if (R->Entry.IsRoot && R->Loops.empty() &&
        Result.Buffers[Index].IsUninitialized)
      Written.watch(Buffer, Call.At, List.size(), Index);
  List.push_back(std::move(Result));
}

bool LaunchRecorder::isNew(const Path &P, const LaunchCall &Call) {
  llvm::hash_code Key = llvm::hash_combine(
      Call.Kernel, ArrayRef(Call.Block), ArrayRef(Call.Grid), Call.SharedBytes);
  for (const LaunchPart *Each : Call.Scalars)
    Key = llvm::hash_combine(
        Key, Each->Held,
        Written.unwrittenFrom(P, Each->Held->Root, Call).has_value());
  SmallVector<size_t, 2> &Earlier = Recorded[Call.At];
  if (R->Quiet || llvm::is_contained(Earlier, size_t(Key)))
    return false;
  if (Earlier.size() == budget::host::RecordsPerLaunch) {
    R->note(Shortfall::Approximation,
            "the first few ways to this launch stand for the others",
            Call.At->Node);
    return false;
  }
  Earlier.push_back(Key);
  return true;
}

static bool hasChoice(Value V) {
  return V->Is == Kind::Select || llvm::any_of(V->Operands, hasChoice);
}

void LaunchRecorder::onLaunch(Path &P, const LaunchCall &Call) {
  if (!isNew(P, Call))
    return;
  LaunchTerms Request{{Call.Block.begin(), Call.Block.end()},
                      {Call.Grid.begin(), Call.Grid.end()},
                      {Call.SharedBytes}};
  for (const LaunchPart *Each : Call.Scalars) {
    const Value Held = Each->Held;
    const bool IsBuffer = isDeviceBuffer(P, Held);
    if (IsBuffer)
      Request.Sizes.push_back(P.find(Held->Root)->Bytes);
    Request.Others.push_back(IsBuffer ? R->T.subtract(Held, Held->Root) : Held);
  }
  const std::vector<Valuation> Cases = valuationsOf(Request, P.Known);
  // A number that only clamps an unknown need never be reached:
  //
  //   threads = n < 2048 ? n : 2048;
  const bool IsClamped = llvm::any_of(
      llvm::concat<const Value>(Call.Block, Call.Grid), [&](Value Axis) {
        return Axis && hasChoice(Axis) &&
               llvm::any_of(Cases, [&](const Valuation &Case) {
                 const MaybeNumber Number = Case.evaluate(Axis);
                 return !Number || Number->IsTrial;
               });
      });

  for (const Valuation &Case : Cases) {
    Launch Result{Call.Kernel, Call.At->Node, Call.At->calls()};
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Result.Grid[Axis] = Case.evaluate(Call.Grid[Axis]);
      Result.Block[Axis] = Case.evaluate(Call.Block[Axis]);
    }
    Result.SharedBytes = Case.evaluate(Call.SharedBytes);
    if (checkLimits(*R, Call, Result, !IsClamped && !R->LacksCode) &&
        Call.Effects)
      record(P, Call, Case, std::move(Result));
  }
}

void LaunchRecorder::beforeCall(Path &P, const ApiCall &Call) {
  if (Call.Api.Does == models::Effect::SetAttribute && Call[Role::Kernel] &&
      P.Known.number(Call[Role::Kind])
              .value_or(models::MaxDynamicSharedAttribute) ==
          models::MaxDynamicSharedAttribute)
    OptedIn.insert(Call[Role::Kernel]->function());
}

void LaunchRecorder::finish(Session &Unit, bool IsComplete) {
  HostFacts &Facts = Unit.Facts;
  llvm::erase_if(Facts.BadLaunches, [&](const BadLaunch &Each) {
    return Each.Is == BadLaunch::Fault::TooMuchShared &&
           (!IsComplete || OptedIn.contains(nullptr) ||
            OptedIn.contains(Each.Kernel));
  });
  // A kernel that a root launches from a site is best seen from there.
  llvm::DenseSet<std::pair<const Node *, const ir::Function *>> Rooted;
  for (const Launch &Each : Facts.Launches)
    Rooted.insert({Each.Site, Each.Kernel});
  for (Launch &Each : Unrooted)
    if (!Rooted.contains({Each.Site, Each.Kernel}))
      Facts.Launches.push_back(std::move(Each));
  removeRepeats(Facts.Launches);
}

} // namespace cudatidy::host
