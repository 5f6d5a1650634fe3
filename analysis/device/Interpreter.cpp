// Sets up a launch, runs its blocks and gathers the faults.

#include "analysis/device/Interpreter.h"
#include "analysis/device/Bounds.h"
#include "analysis/device/Races.h"

namespace cudatidy::device {

using api::DeviceOp;

Outcome run(Survey &Code, const Scenario &Given) {
  return Interpreter(Code, Given).run();
}

Interpreter::Interpreter(Survey &Reader, const Scenario &Given)
    : Reader(Reader), Code(Reader.program()), Context(Code.context()),
      Given(Given), Threads(Given.Block[0] * Given.Block[1] * Given.Block[2]) {
  Log.Shape = Given.Block;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    ThreadIndex[Axis] =
        Value::of(Lanes<Term>::generate(Threads, [&](unsigned Thread) {
          return Term::known(Log.indexOf(Thread)[Axis]);
        }));
}

/// Whether \p Found holds however much code is missing.
static bool restsOnNothingAbsent(const Fault &Found) {
  return Found.Kind == FaultKind::DivergentBarrier ||
         Found.Kind == FaultKind::ExitBeforeBarrier ||
         Found.Kind == FaultKind::BadWidth;
}

static void noteUnknowns(const Trace &Log, Outcome &Result) {
  for (const Access &Made : Log.Accesses) {
    if (Log.Regions[Made.Address.Region].In != Space::Shared)
      continue;
    Result.HasUnknownIndex |= !Made.Address.isKnown();
    Result.HasLengthGuard |= Made.Kind == AccessKind::Write &&
                             !Made.Running.isUniform() &&
                             !llvm::all_of(Made.Running, isDecided);
  }
}

Outcome Interpreter::run() {
  const std::vector<std::optional<Triple>> Blocks = chooseBlocks();
  for (const std::optional<Triple> &Index : Blocks)
    if (!IsStopped && spent() < StepsPerRun / 3)
      runBlock(Index);
  Result.IsFinished = !IsStopped || Result.Traps;
  if (CoversGrid && !IsStopped && Log.Blocks.size() == Blocks.size())
    findUnwrittenResults();

  for (MissedCall &Call : Missed)
    Result.Faults.push_back(std::move(Call.Found));
  Log.BlocksCooperate |=
      HasFence && llvm::any_of(Log.Accesses, [](const Access &Made) {
        return Made.IsVolatile || Made.Kind == AccessKind::Atomic;
      });
  findBadAccesses(Log, Facts, Result.Faults);
  if (!Given.IsForBarriers && !Given.UsesTrials)
    Steps += findRaces(Log, Facts, Result.Faults);
  if (LacksCode)
    llvm::erase_if(Result.Faults, std::not_fn(restsOnNothingAbsent));
  for (Fault &Found : Result.Faults)
    Found.Under = static_cast<const Setting &>(Given);
  noteUnknowns(Log, Result);
  Result.Steps = spent();
  return std::move(Result);
}

/// The first block, the last, and the first one's neighbours; or all of a few.
std::vector<std::optional<Triple>> Interpreter::chooseBlocks() {
  constexpr uint64_t SmallGrid = 64;
  const Features &Uses = Reader.featuresOf(Given.Function);
  if (Given.IsLastBlock)
    return {Triple{Uses.BlockAxes[0], Uses.BlockAxes[1], Uses.BlockAxes[2]}};
  if (!Given.From || Given.Sample)
    return {Given.Sample ? std::optional(Triple{}) : std::nullopt};

  Triple Last{};
  llvm::SetVector<Triple, std::vector<Triple>, std::set<Triple>> Chosen;
  Chosen.insert(Last);
  bool IsExact = true;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    // A single block along an axis is one whatever the block's shape.
    const MaybeNumber &Passed = Given.From->Grid[Axis];
    const std::optional<int64_t> Size =
        Given.number(Passed) == 1 ? 1 : Given.extent(Passed);
    IsExact &= Size.has_value();
    // A kernel that asks for its block's index expects more than one.
    Last[Axis] = Size ? std::clamp<int64_t>(*Size, 1, INT32_MAX) - 1
                      : Uses.BlockAxes[Axis];
  }
  Chosen.insert(Last);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Triple Neighbour{};
    Neighbour[Axis] = std::min(Last[Axis], 1U);
    Chosen.insert(Neighbour);
  }
  // Only a copy of the whole result calls for every block.
  CoversGrid =
      IsExact && (Last[0] + 1.0) * (Last[1] + 1) * (Last[2] + 1) <= SmallGrid &&
      llvm::any_of(Given.From->Buffers,
                   [](const LaunchBuffer &B) { return B.ReadBack != nullptr; });
  for (unsigned Z = 0; CoversGrid && Z <= Last[2]; ++Z)
    for (unsigned Y = 0; Y <= Last[1]; ++Y)
      for (unsigned X = 0; X <= Last[0]; ++X)
        Chosen.insert({X, Y, Z});
  return {Chosen.begin(), Chosen.end()};
}

void Interpreter::runBlock(std::optional<Triple> Index) {
  Log.Blocks.push_back(Index);
  Heap.beginBlock();
  Now = {};
  Now.Running = Always;
  Locals.clear();
  HoldsLock = false;
  HurryAfter = spent() + StepsPerRun / 4;
  LoopAllowance = Given.IsForBarriers ? 0 : StepsPerRun / 8;

  Frame Outermost{Given.Function, {0}};
  Current = &Outermost;
  Outermost.Result = newLocal(Context.VoidPtrTy);
  for (const auto &[I, Parameter] :
       llvm::enumerate(Given.Function->parameters()))
    bindParameter(Parameter, Given.From && I < Given.From->Arguments.size()
                                 ? &Given.From->Arguments[I]
                                 : nullptr);
  runFrame(Outermost);
  Current = nullptr;
}

void Interpreter::bindParameter(const ParmVarDecl *Parameter,
                                const LaunchValue *Passed) {
  const QualType Type = Parameter->getType().getNonReferenceType();
  const Value Address = newLocal(Type, Parameter);
  Current->Addresses[Parameter] = Address;
  const Value Unknown = Value::symbol(symbolFor(Parameter));
  if (isAggregate(Type))
    Now.change(Address.Region).fill(Unknown);
  else if (Type->isPointerType())
    poke(Address, Type, asPointer(Unknown, Parameter));
  else if (Given.Sample && Type->isIntegerType() && !Type->isEnumeralType() &&
           sizeOf(Context, Type) > 1)
    poke(Address, Type,
         Value::known(
             std::min(*Given.Sample, Passed ? Passed->Most : INT64_MAX)));
  else
    poke(Address, Type, Unknown);
  if (Passed)
    bindValue(Address, Parameter, *Passed);
}

void Interpreter::bindValue(const Value &Address, const ValueDecl *Named,
                            const LaunchValue &Passed) {
  const QualType Type = Named->getType();
  if (const std::optional<int64_t> Number =
          Passed.BlockAxis ? Given.Block[*Passed.BlockAxis]
                           : Given.number(Passed.Integer)) {
    if (Type->isIntegralOrEnumerationType() || Type->isPointerType())
      poke(Address, Type,
           convert(Value::known(*Number), {}, numberType(Context, Type)));
  } else if (Passed.Buffer && Type->isPointerType()) {
    // At an unknown place in a buffer, the pointer stays an unknown one.
    if (const std::optional<int64_t> Offset = Given.number(Passed.Offset))
      poke(Address, Type,
           Value::known(*Offset).pointingInto(
               bufferRegion(*Passed.Buffer, Named, *Offset)));
  }
  const RecordDecl *Record = Type->getAsRecordDecl();
  for (const auto &[Field, Member] : Passed.Members)
    if (isRecord(Type) && !Field->isBitField())
      bindValue(advance(Address, offsetOf(Field) +
                                     offsetOf(dyn_cast<CXXRecordDecl>(
                                                  Field->getParent()),
                                              dyn_cast<CXXRecordDecl>(Record))),
                Field, Member);
}

RegionId Interpreter::bufferRegion(unsigned Index, const ValueDecl *Named,
                                   int64_t Offset) {
  const LaunchBuffer &Buffer = Given.From->Buffers[Index];
  RegionId &Id = NamedRegions[&Buffer];
  if (Id == 0)
    Id = Heap.add({Space::Global, Named, Offset, Buffer.Origin,
                   Given.extent(Buffer.Bytes),
                   Buffer.Bytes && Buffer.Bytes->IsTrial, Buffer.Alignment},
                  Buffer.IsUninitialized ? std::optional(Buffer.FilledBytes)
                                         : std::nullopt);
  return Id;
}

void Interpreter::findUnwrittenResults() {
  for (const LaunchBuffer &Buffer : Given.From->Buffers) {
    const RegionId Id = NamedRegions.lookup(&Buffer);
    const Region &About = Log.Regions[Id];
    // Members that are left unset, and padding, are too common to be faults.
    if (!Buffer.ReadBack || !About.Bytes ||
        isRecord(About.Name->getType()->getPointeeType()))
      continue;
    if (const auto Offset = Heap.firstUnwritten(Id, 0, *About.Bytes))
      report({FaultKind::UnwrittenResult,
              {Buffer.ReadBack},
              {},
              Buffer.Origin,
              About.Name,
              About.nameOf(Term::known(*Offset))},
             Buffer.ReadBack);
  }
}

Value Interpreter::coordinate(DeviceOp Of, unsigned Axis) {
  if (Of == DeviceOp::ThreadIndex)
    return ThreadIndex[Axis];
  if (Of == DeviceOp::BlockSize)
    return Value::known(Given.Block[Axis]);
  const std::optional<Triple> &Index = Log.Blocks.back();
  if (Of == DeviceOp::BlockIndex && Index)
    return Value::known((*Index)[Axis]);
  if (Of == DeviceOp::GridSize && Given.IsLastBlock)
    return Value::known((*Index)[Axis] + 1);
  if (Of == DeviceOp::GridSize && Given.From)
    if (const auto Size = Given.extent(Given.From->Grid[Axis]))
      return Value::known(*Size);
  const uint64_t Symbol = mix(unsigned(Of), Axis);
  const int64_t Least = Index ? (*Index)[Axis] + 1 : Of == DeviceOp::GridSize;
  if (Log.Blocks.size() == 1)
    Facts.assume(negate(Facts.test(Symbol, Least - 1, Logic::OnCount)));
  return Value::symbol(Symbol);
}

Value Interpreter::threadNumbers() const {
  return Value::of(Lanes<Term>::generate(Threads, Term::known));
}

/// Numbered in the order of first use, so that runs repeat.
uint64_t Interpreter::symbolFor(const void *Thing) {
  return NamedSymbols.try_emplace(Thing, mix(~NamedSymbols.size(), 0))
      .first->second;
}

/// Counts one statement or expression. False if it is not to be executed.
bool Interpreter::proceed() {
  constexpr unsigned StepsPerNode = 16, Deepest = 300;
  Steps += StepsPerNode;
  IsStopped |=
      spent() > Given.MostSteps || Depth > Deepest || Facts.isExhausted();
  if (IsStopped)
    Now.Running = Never;
  return !IsStopped;
}

void Interpreter::charge(const Value &Made) {
  Steps += Made.Terms.width();
  SawVarying |= !Made.isUniform();
}

Witness Interpreter::witness(Place Where, unsigned Thread) const {
  return Log.witness(Where, Thread, Log.Blocks.size() - 1);
}

bool Interpreter::isNew(FaultKind Kind, const Stmt *Cause) const {
  return !Reported.contains({unsigned(Kind), Cause}) && !Facts.isExhausted();
}

Fault &Interpreter::report(Fault Found, const Stmt *Cause) {
  Reported.insert({unsigned(Found.Kind), Cause});
  return Result.Faults.emplace_back(std::move(Found));
}

} // namespace cudatidy::device
