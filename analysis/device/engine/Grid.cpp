#include "analysis/device/engine/Grid.h"
#include "analysis/device/engine/Interpreter.h"

namespace cudatidy::device {
namespace {

class Grid {
public:
  explicit Grid(Run &R) : R(R), Given(R.Given), I(R) {}
  void run();

private:
  std::vector<std::optional<Triple>> chooseBlocks();
  void runBlock(std::optional<Triple> Index);
  Value makeParameter(const ir::Variable &Parameter);
  void probePointers(const Value &Address, const ir::Variable &Parameter);
  void bindValue(const Value &Address, const ir::Entity &Named,
                 const LaunchValue &Passed);
  RegionId regionOf(unsigned Buffer, const ir::Entity &Named, int64_t Offset);
  void noteUnwritten();

  Run &R;
  const RunSetup &Given;
  Interpreter I;
  /// The regions of the launch's buffers, by their index.
  std::map<unsigned, RegionId> Buffers;
  bool CoversGrid = false;
};

} // namespace

void Grid::run() {
  R.Log.Cluster = clusterOf(Given);
  for (const std::optional<Triple> &Index : chooseBlocks()) {
    if (R.spent() >= budget::device::StepsBeforeLastBlock)
      return R.Lost.record(Shortfall::Gap, Given.Function->Loc,
                           "the steps ran out before the later blocks");
    runBlock(Index);
    if (R.isStopped())
      return;
  }
  if (CoversGrid)
    noteUnwritten();
}

/// The first block, the last, and the first one's neighbours; or all of a few.
/// An empty index stands for any block.
std::vector<std::optional<Triple>> Grid::chooseBlocks() {
  const Features &Uses = R.Code.of(*Given.Function);
  if (!Given.From && Uses.MapsCluster && R.Log.Cluster &&
      (*R.Log.Cluster)[0] > 1)
    return {Triple{}, Triple{1, 0, 0}};
  if (!Given.From && !Given.Sample)
    return {std::nullopt};
  if (Given.IsLastBlock)
    return {Triple{Uses.BlockAxes[0], Uses.BlockAxes[1], Uses.BlockAxes[2]}};
  if (Given.Sample)
    return {Triple{}};

  Triple Last{};
  llvm::SetVector<Triple, std::vector<Triple>, std::set<Triple>> Chosen;
  Chosen.insert(Last);
  bool IsExact = true;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    // A single block along an axis is one whatever the block's shape.
    const LaunchNumber &Passed = Given.From->Grid[Axis];
    const std::optional<int64_t> Size =
        Given.number(Passed) == 1 ? 1 : Given.extent(Passed);
    IsExact &= Size.has_value();
    // A kernel that asks for its block's index expects more than one.
    Last[Axis] = Size ? std::clamp<int64_t>(*Size, 1, INT32_MAX) - 1
                      : Uses.BlockAxes[Axis] || (Axis == 0 && Uses.MapsCluster);
  }
  if (Given.For == Purpose::Footprint)
    return {Last};
  if (Given.For == Purpose::Extremes)
    return {Last, Triple{}};
  Chosen.insert(Last);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Triple Neighbour{};
    Neighbour[Axis] = std::min(Last[Axis], 1U);
    Chosen.insert(Neighbour);
  }
  // Only a copy of the whole result calls for every block.
  CoversGrid = IsExact &&
               (Last[0] + 1.0) * (Last[1] + 1) * (Last[2] + 1) <=
                   budget::device::WholeGridBlocks &&
               llvm::any_of(Given.From->Buffers, [](const LaunchBuffer &B) {
                 return B.ReadBack != nullptr;
               });
  for (unsigned Z = 0; CoversGrid && Z <= Last[2]; ++Z)
    for (unsigned Y = 0; Y <= Last[1]; ++Y)
      for (unsigned X = 0; X <= Last[0]; ++X)
        Chosen.insert({X, Y, Z});
  return {Chosen.begin(), Chosen.end()};
}

void Grid::runBlock(std::optional<Triple> Index) {
  CUDA_TIDY_ASSERT(I.Lifetimes.cleanups() == 0);
  R.Log.Blocks.push_back(Index);
  I.Things.memory().beginBlock();
  I.Things.release(0);
  R.Now.Running = Always;
  R.Parted.clear();
  R.HoldsLock = false;
  R.HurryAfter = R.spent();
  if (!Given.IsHurried)
    R.HurryAfter += Given.isSearch() ? Given.MostSteps / 4
                                     : budget::device::StepsBeforeHurry;
  // A later block mostly does in its loops what the first has done.
  const bool IsBrief =
      !CoversGrid &&
      (Given.IsBrief || R.spent() > budget::device::StepsBeforeBrief);
  R.LoopAllowance =
      Given.For == Purpose::Barriers || Given.isSearch() || IsBrief
          ? 0
          : budget::device::StepsForLoops;

  Frame Outermost(*Given.Function);
  Outermost.Result = I.Things.newLocal(*Given.Function->Of);
  for (const ir::Variable *Parameter : Given.Function->Parameters) {
    const Value Address = makeParameter(*Parameter);
    Outermost.bind(*Parameter, Address);
    if (Given.isProbe())
      probePointers(Address, *Parameter);
  }
  I.Call.run(Outermost);
}

/// An unknown that divides exactly, and whose products do not wrap, so that the
/// rows of a buffer lie in their order:
///   row = base + first * pitch;    x = row[j * (pitch / sizeof(float))];
static Value roundUnknown(const Value &Unknown) {
  constexpr uint64_t Multiple = 16, Least = 1 << 18;
  return Value::of(
      Term::symbol((Least + Unknown.Terms[0].Symbol % Least) * Multiple),
      Multiple);
}

Value Grid::makeParameter(const ir::Variable &Parameter) {
  const LaunchValue *Passed =
      Given.From && Parameter.Index < Given.From->Arguments.size()
          ? &Given.From->Arguments[Parameter.Index]
          : nullptr;
  const ir::Type &Of = *Parameter.Of->withoutReference();
  Value Address = I.Things.newLocal(Of, &Parameter);
  Value Held = Value::symbol(R.symbolFor(&Parameter));
  if (Of.isPointer())
    Held = I.Things.asPointer(Held, {Space::Global, &Parameter});
  else if (Given.For == Purpose::Footprint && isCount(Of))
    Held = roundUnknown(Held);
  else if (Given.Sample && isCount(Of))
    Held = Value::known(
        std::min(*Given.Sample, Passed ? Passed->Most : INT64_MAX));
  if (Of.isAggregate())
    R.Now.change(Address.Region).fill(Held);
  else
    I.Things.poke(Address, Of, Held);
  if (Passed)
    bindValue(Address, Parameter, *Passed);
  return Address;
}

/// Gives each pointer in a parameter a region of its own.
void Grid::probePointers(const Value &Address, const ir::Variable &Parameter) {
  for (const int64_t Offset : pointersIn(*Parameter.Of->withoutReference())) {
    Region Own{Space::Global, Parameter.Of->isPointer() ? &Parameter : nullptr};
    Own.Parameter = {Parameter.Index, Offset};
    I.Things.poke(advance(Address, Offset), Slot(AddressSize),
                  Value::startOf(I.Things.memory().add(Own)));
  }
}

void Grid::bindValue(const Value &Address, const ir::Entity &Named,
                     const LaunchValue &Passed) {
  const ir::Type &Of = *Named.Of;
  if (const std::optional<int64_t> Number =
          Passed.BlockAxis ? Given.Block[*Passed.BlockAxis]
                           : Given.number(Passed.Integer)) {
    if (Of.isInteger() || Of.isPointer())
      I.Things.poke(Address, Of,
                    Value::known(symbolic::wrap(*Number, Of.number())));
  } else if (Passed.Buffer && Of.isPointer()) {
    // At an unknown place in a buffer, the pointer stays an unknown one.
    if (const std::optional<int64_t> Offset = Given.number(Passed.Offset))
      I.Things.poke(Address, Of,
                    Value::known(*Offset).pointingInto(
                        regionOf(*Passed.Buffer, Named, *Offset)));
  }
  for (const auto &[Part, Member] : Passed.Members)
    if (Of.isAggregate() && !Part->IsBitField)
      bindValue(advance(Address, Part->Offset), *Part, Member);
}

RegionId Grid::regionOf(unsigned Index, const ir::Entity &Named,
                        int64_t Offset) {
  CUDA_TIDY_ASSERT(Index < Given.From->Buffers.size());
  const LaunchBuffer &Buffer = Given.From->Buffers[Index];
  RegionId &Id = Buffers[Index];
  if (Id == 0)
    Id = I.Things.memory().add(
        {Space::Global, &Named, Offset, Buffer.Origin,
         Buffer.IsTiedToGrid || Given.For == Purpose::Extremes
             ? Given.extent(Buffer.Bytes)
             : std::nullopt,
         !Buffer.Bytes.Exact, Buffer.Alignment},
        Buffer.IsUninitialized ? std::optional(Buffer.FilledBytes)
                               : std::nullopt);
  return Id;
}

void Grid::noteUnwritten() {
  for (const auto [Index, Id] : Buffers) {
    const ir::Node *ReadBack = Given.From->Buffers[Index].ReadBack;
    if (const std::optional<int64_t> Bytes = R.Log.Regions[Id].Bytes;
        ReadBack && Bytes)
      if (const auto Offset = I.Things.memory().firstUnwritten(Id, 0, *Bytes))
        R.Log.Unwritten.push_back({Id, *Offset, ReadBack});
  }
}

RunRecord runGrid(const RunSetup &Given, KernelFeatures &Code) {
  Run R(Given, Code);
  Grid(R).run();
  R.Facts.releaseReserve();
  return std::move(static_cast<RunRecord &>(R));
}

} // namespace cudatidy::device
