#include "analysis/host/checkers/LaunchRecorder.h"
#include "analysis/Budgets.h"
#include "analysis/host/checkers/Choices.h"
#include "analysis/host/checkers/LaunchLimits.h"
#include "analysis/host/checkers/Lengths.h"
#include "analysis/host/checkers/LimitSearch.h"

namespace cudatidy::host {

using models::Role;

static bool isDeviceBuffer(const Path &P, Value Address) {
  return Address->object() && withoutOffset(Address) == Address->Root &&
         P.find(Address->Root) &&
         models::isLinearDeviceMemory(Address->object()->Family);
}

/// Whether \p Case takes for a size or a pointer the 0 that it has until it is
/// set. Some test turns that away, though a join may have lost it, or the
/// program knows better:
///   if (hasOption("pitch")) pitch = atoi(text);
///   T *raw() { return size() > 0 ? data() : nullptr; }
static bool isUnset(const Path &P, const LaunchPart &Given,
                    const Assumptions &Case) {
  const Range Values = P.Known.rangeOf(Given.Held);
  return Given.Held->Is == Kind::Select && Case.number(Given.Held) == 0 &&
         !Values.empty() &&
         (Given.isPointer() || Values.high() >= INT32_MAX ||
          Given.Holder->Of->Bits == 64);
}

LaunchValue LaunchRecorder::describe(const Path &P, const LaunchCall &Call,
                                     const LaunchPart &Given,
                                     SpaceBuilder &Builder, Launch &Result,
                                     std::vector<Value> &Buffers) {
  constexpr unsigned AllocationAlignment = 256;
  LaunchValue Described;
  for (const LaunchPart &Member : Given.Members)
    if (LaunchValue Inner = describe(P, Call, Member, Builder, Result, Buffers);
        Inner.Integer.Exact || Inner.Integer.Of || Inner.BlockAxis ||
        Inner.Buffer || !Inner.Members.empty())
      Described.Members.emplace_back(cast<ir::Field>(Member.Holder),
                                     std::move(Inner));
  if (!Given.Held)
    return Described;
  if (const auto *Part = dyn_cast<ir::Field>(Given.Holder))
    Described.IsElement = Part->Parent->Is == ir::Type::Array;
  if (!isDeviceBuffer(P, Given.Held)) {
    if (isUnset(P, Given, Builder.known()))
      return Described;
    if (!Given.isPointer() || Builder.known().number(Given.Held))
      Described.Integer = Builder.numberOf(Given.Held);
    if (const Range Values = Builder.known().rangeOf(Given.Held);
        !Values.empty())
      Described.Most = Values.high();
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (Given.Held == Call.Block[Axis] && !Given.Held->integer())
        Described.BlockAxis = Axis;
    return Described;
  }
  const Value Root = Given.Held->Root;
  Described.Buffer = llvm::find(Buffers, Root) - Buffers.begin();
  Described.Offset = Builder.numberOf(R->T.subtract(Given.Held, Root));
  if (*Described.Buffer == Buffers.size()) {
    Buffers.push_back(Root);
    const std::optional<int64_t> From = Written.unwrittenFrom(P, Root, Call);
    LaunchBuffer &Buffer = Result.Buffers.emplace_back();
    Buffer.Origin = Root->object()->Made->Node;
    const Value Bytes = P.find(Root)->Bytes;
    Buffer.Bytes = Builder.numberOf(Bytes);
    // That some loop may make no round does not mean that the input is empty:
    //   for (int i = 0; i < n; ++i) read(i);    cudaMalloc(&data, n * 4);
    if (Buffer.Bytes.Exact == 0 && !Bytes->integer())
      Buffer.Bytes = {};
    Buffer.IsTensor = Root->object()->Elements != nullptr;
    // A caller's tensor may be a view that starts anywhere in its storage.
    Buffer.Alignment = Root->object()->isOnHeap() ? AllocationAlignment : 0;
    // A captured launch runs later, perhaps after a fill.
    Buffer.IsUninitialized =
        From && !R->LacksCode && P.Capturing == Path::Capture::Off;
    Buffer.FilledBytes = From.value_or(0);
  }
  return Described;
}

Launch LaunchRecorder::describe(const Path &P, const LaunchCall &Call,
                                const Assumptions &Known,
                                std::vector<Value> &Buffers) {
  SpaceBuilder Builder(Inputs, P, Known);
  Launch Result{Call.Kernel, Call.At->Node, Call.At->calls()};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Result.Grid[Axis] = Builder.numberOf(Call.Grid[Axis]);
    Result.Block[Axis] = Builder.numberOf(Call.Block[Axis]);
  }
  Result.Cluster = Call.Cluster;
  Result.SharedBytes = Builder.numberOf(Call.SharedBytes);
  for (const LaunchPart &Given : Call.Parts)
    Result.Arguments.push_back(
        describe(P, Call, Given, Builder, Result, Buffers));
  SmallVector<Value> Sizes{Call.SharedBytes};
  for (const Value Buffer : Buffers)
    Sizes.push_back(P.find(Buffer)->Bytes);
  findLengths(Call, Sizes, Builder, Result);
  Result.Space = Builder.finish();
  return Result;
}

void LaunchRecorder::record(const LaunchCall &Call, Launch Result,
                            ArrayRef<Value> Buffers) {
  std::vector<Launch> &List = R->Entry.IsRoot ? R->Facts.Launches : Unrooted;
  for (const auto [Index, Buffer] : llvm::enumerate(Buffers))
    if (R->Entry.IsRoot && Result.Buffers[Index].IsUninitialized)
      Written.watch(Buffer, Call.At, List.size(), Index);
  List.push_back(std::move(Result));
}

bool LaunchRecorder::isNew(const Path &P, const LaunchCall &Call) {
  llvm::hash_code Key = Call.hash();
  for (const LaunchPart *Each : Call.Scalars)
    Key = llvm::hash_combine(
        Key, Written.unwrittenFrom(P, Each->Held->Root, Call).has_value());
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
  return V && (V->Is == Kind::Select || llvm::any_of(V->Operands, hasChoice));
}

/// Whether \p Size is chosen by a number that is neither the caller's nor told
/// to the kernel. The kernel then makes the same choice by its architecture,
/// and only one of the ways belongs to the code that is run:
///   bytes = rows * (device.major >= 8 ? 36 : 34) * sizeof(float);
static bool isChosenByDevice(Value Size, const Path &P, const LaunchCall &Call,
                             const InputTracker &Inputs) {
  if (!hasChoice(Size))
    return false;
  llvm::DenseSet<Value> Told;
  for (const LaunchPart *Each : Call.Scalars)
    forEachLive(Each->Held, P.Known, [&](Value Part) { Told.insert(Part); });
  bool Found = false;
  forEachLive(Size, P.Known, [&](Value Choice) {
    if (Choice->Is != Kind::Select || Told.contains((*Choice)[0]))
      return;
    bool IsCallers = false, IsFromElsewhere = false;
    forEachLive((*Choice)[0], P.Known, [&](Value Part) {
      // What a loop or a join has left unknown may be the caller's too.
      const bool IsGate = Part->Is == Kind::Symbol && Part->Upper == 1;
      IsCallers |= Part->IsBlurred || IsGate;
      if (!Part->isInput() && !Part->is(Operator::Opaque))
        return;
      const Input Source = Inputs.describe(Part, P, P.Known);
      (Source.IsChosen || Source.IsFlag ? IsCallers : IsFromElsewhere) = true;
    });
    Found |= IsFromElsewhere && !IsCallers;
  });
  return Found;
}

void LaunchRecorder::onLaunch(Path &P, const LaunchCall &Call) {
  if (!isNew(P, Call))
    return;
  SmallVector<Value> All(Call.Block.begin(), Call.Block.end());
  llvm::append_range(All, Call.Grid);
  All.push_back(Call.SharedBytes);
  for (const LaunchPart *Each : Call.Scalars)
    if (const Value Held = Each->Held; isDeviceBuffer(P, Held))
      All.append({P.find(Held->Root)->Bytes, R->T.subtract(Held, Held->Root)});
    else
      All.push_back(Held);
  std::vector<std::pair<Launch, std::vector<Value>>> Cases;
  for (const Assumptions &Known : decideChoices(All, P.Known)) {
    auto &[Made, Buffers] = Cases.emplace_back();
    Made = describe(P, Call, Known, Buffers);
  }
  // A number that only clamps an unknown need never be reached:
  //
  //   threads = n < 2048 ? n : 2048;
  bool IsClamped = false;
  for (const auto &[Made, Buffers] : Cases)
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      IsClamped |= (hasChoice(Call.Grid[Axis]) && !Made.Grid[Axis].Exact) ||
                   (hasChoice(Call.Block[Axis]) && !Made.Block[Axis].Exact);

  if (Call.At->Node->From && !SkippedIfEmpty.contains(Call.At->Node) &&
      llvm::any_of(llvm::make_first_range(Cases), skipsEmptyGrid))
    SkippedIfEmpty.insert({Call.At->Node, Call.At->Function});
  auto IsByDevice = [&](Value Size) {
    return isChosenByDevice(Size, P, Call, Inputs);
  };
  for (auto &[Made, Buffers] : Cases) {
    if (!checkLimits(*R, Call, Made, IsClamped) || !Call.Effects)
      continue;
    if (IsByDevice(Call.SharedBytes))
      Made.SharedBytes = {};
    // A record with no block tells the device engine to doubt the others.
    if (llvm::any_of(Call.Block, IsByDevice)) {
      Launch Open = Made;
      Open.Block = {};
      record(Call, std::move(Open), Buffers);
    }
    record(Call, std::move(Made), Buffers);
  }
}

void LaunchRecorder::beforeCall(Path &P, const ApiCall &Call) {
  if (Call.Api.Does != models::Effect::SetAttribute || !Call[Role::Kernel] ||
      P.Known.number(Call[Role::Kind])
              .value_or(models::MaxDynamicSharedAttribute) !=
          models::MaxDynamicSharedAttribute)
    return;
  int64_t &Most = OptedIn[Call[Role::Kernel]->function()];
  Most = std::max(Most, P.Known.number(Call[Role::Value]).value_or(Highest));
}

// Where most launchers of a file take care of an empty input, the others are
// meant to:
//   if (out.numel() == 0) return out;
void LaunchRecorder::blameEmptyGrids(Session &Unit) const {
  struct Habits {
    llvm::DenseSet<SourceLocation> Careful, Careless;
    const Node *Example = nullptr;
  };
  llvm::DenseMap<const ir::Function *, unsigned> Files;
  for (const ir::Definition &Each : Unit.Code.Functions)
    Files[Each.Defined] = Each.File;
  llvm::DenseMap<unsigned, Habits> ByFile;
  for (const auto &[Skipped, Within] : SkippedIfEmpty) {
    Habits &Its = ByFile[Files.lookup(Within)];
    Its.Careful.insert(Skipped->Loc);
    Its.Example = Its.Example ? Its.Example : Skipped;
  }
  auto Careless = llvm::make_filter_range(
      Unit.Facts.BadLaunches, [&](const BadLaunch &Each) {
        return Each.Is == BadLaunch::Fault::GridAxis && Each.Number == 0 &&
               Each.Input && Each.Input->Why == Intent::Unstated &&
               !SkippedIfEmpty.contains(Each.Launch->Node);
      });
  auto HabitsAround = [&](const BadLaunch &Each) -> Habits & {
    return ByFile[Files.lookup(Each.Launch->Function)];
  };
  for (const BadLaunch &Each : Careless)
    HabitsAround(Each).Careless.insert(Each.Launch->Node->Loc);
  for (BadLaunch &Each : Careless)
    if (const Habits &Its = HabitsAround(Each);
        Its.Careful.size() >= 2 * Its.Careless.size()) {
      Each.Input->Why = Intent::OthersSkipEmpty;
      Each.Input->Shown = Its.Example;
    }
}

void LaunchRecorder::finish(Session &Unit, bool IsComplete) {
  HostFacts &Facts = Unit.Facts;
  blameEmptyGrids(Unit);
  for (BadLaunch &Each : Facts.BadLaunches)
    if (Each.Is == BadLaunch::Fault::TooMuchShared)
      Each.Limit = std::max(
          {Each.Limit, OptedIn.lookup(nullptr), OptedIn.lookup(Each.Kernel)});
  llvm::erase_if(Facts.BadLaunches, [&](const BadLaunch &Each) {
    return Each.Is == BadLaunch::Fault::TooMuchShared &&
           (!IsComplete || Each.Number <= Each.Limit);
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
