#include "analysis/device/engine/KernelFeatures.h"
#include "analysis/Budgets.h"
#include "analysis/models/ptx/Scripts.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

using ir::Node;
using ir::Op;
using models::DeviceOp;

bool isBranch(const Node &Node) {
  return llvm::is_contained({Op::If, Op::Switch, Op::Select, Op::And, Op::Or},
                            Node.Is);
}

void Features::add(const Features &Other) {
  Barrier |= Other.Barrier;
  BarrierUnderBranch |= Other.BarrierUnderBranch;
  Signal |= Other.Signal;
  PhaseWait |= Other.PhaseWait;
  CopyWait |= Other.CopyWait;
  MapsCluster |= Other.MapsCluster;
  Multiplies |= Other.Multiplies;
  OtherAssembly |= Other.OtherAssembly;
  WarpOperation |= Other.WarpOperation;
  Allocation |= Other.Allocation;
  UnknownCall |= Other.UnknownCall;
  Size = llvm::SaturatingAdd(Size, Other.Size);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    ThreadAxes[Axis] |= Other.ThreadAxes[Axis];
    BlockAxes[Axis] |= Other.BlockAxes[Axis];
  }
  SharedVariables.insert_range(Other.SharedVariables);
}

static void addAxis(DeviceOp Of, unsigned Axis, Features &Found) {
  Found.ThreadAxes[Axis] |=
      Of == DeviceOp::ThreadIndex || Of == DeviceOp::GroupThreadIndex;
  Found.BlockAxes[Axis] |=
      Of == DeviceOp::BlockIndex || Of == DeviceOp::GroupBlockIndex;
}

namespace {

/// Finds the axes that code uses. Taking a whole index uses none of them, so
/// this is code for one dimension:
///   dim3 t = threadIdx;
///   out[t.x] = 0;
class AxisFinder {
public:
  void visit(const Node &Each) {
    if (Each.Is == Op::Coordinate)
      AxesAt[Each.Loc] |= 1 << Each.Number;
    if (Each.Is == Op::Define)
      Definitions[Each.variable()] = &Each;
    if (Each.Is == Op::Coordinate ||
        (Each.Is == Op::Load && Each[0]->Is == Op::Member))
      Uses.push_back(&Each);
  }

  void addTo(Features &Found) const {
    for (const Node *Use : Uses) {
      if (Use->Is == Op::Coordinate) {
        if (!isPartOfVector(*Use))
          addAxis(Use->coordinate(), Use->Number, Found);
        continue;
      }
      const Node &Member = *(*Use)[0];
      const auto Fields = Member.field()->Parent->layout().Fields;
      if (Fields.size() == 3)
        if (const std::optional<DeviceOp> Of = vectorAt(Member[0]))
          addAxis(*Of, llvm::find(Fields, Member.field()) - Fields.begin(),
                  Found);
    }
  }

private:
  bool isPartOfVector(const Node &Coordinate) const {
    return AxesAt.lookup(Coordinate.Loc) == 0b111;
  }

  /// The whole index with which the object at \p Address begins.
  std::optional<DeviceOp> vectorAt(const Node *Address) const {
    if (Address->Is == Op::Variable)
      Address = Definitions.lookup(Address->variable());
    std::optional<DeviceOp> Found;
    ir::walk(Address, [&](const Node &Each) {
      if (Each.Is == Op::Coordinate && isPartOfVector(Each))
        Found = Each.coordinate();
      if (Each.Is == Op::Call && Each.function())
        Found = Each.function()->description().OnDevice.Op;
      return !Found && Each.Is != Op::Member && Each.Is != Op::Offset;
    });
    return Found;
  }

  llvm::SmallDenseMap<SourceLocation, unsigned> AxesAt;
  llvm::SmallDenseMap<const ir::Variable *, const Node *> Definitions;
  SmallVector<const Node *> Uses;
};

} // namespace

const ptx::Program &KernelFeatures::programOf(StringRef Text) {
  const auto [Entry, IsNew] = Programs.try_emplace({Text.data(), Text.size()});
  if (IsNew)
    Entry->second = ptx::parse(Text);
  return Entry->second;
}

void KernelFeatures::addAssembly(StringRef Text, Features &Found) {
  for (const ptx::Instruction &Each : programOf(Text).Code) {
    (Each.Does == ptx::Op::MbarrierWait ? Found.PhaseWait : Found.Signal) |=
        ptx::isSignal(Each.Does);
    (Each.Does == ptx::Op::WarpMultiply ? Found.Multiplies
                                        : Found.OtherAssembly) = true;
    Found.Barrier |= Each.Does == ptx::Op::ClusterWait;
    Found.CopyWait |=
        Each.Does == ptx::Op::WaitGroup || Each.Does == ptx::Op::WaitAll;
    Found.MapsCluster |= Each.Does == ptx::Op::MapAddress;
    Found.WarpOperation |= llvm::is_contained(
        {ptx::Op::WarpBarrier, ptx::Op::Shuffle, ptx::Op::Vote}, Each.Does);
    for (const ptx::Operand &Given : Each.Operands) {
      Found.ThreadAxes[0] |= Given.Name == "laneid";
      if (const auto Named = ptx::coordinateIn(Given.Name))
        addAxis(Named->Of, Named->Axis, Found);
    }
  }
}

void KernelFeatures::addCall(const ir::Function *Callee, Features &Found) {
  Found.UnknownCall |= !Callee;
  if (!Callee || Callee->IsKernel)
    return;
  if (Callee->body())
    return Found.add(of(*Callee));
  const models::DeviceBuiltin &Does = Callee->description().OnDevice;
  if (Does.Op == DeviceOp::Script)
    return addAssembly(ptx::scriptAt(Does.Script), Found);
  Found.Signal |=
      llvm::is_contained({DeviceOp::BarrierCopy, DeviceOp::PipelineAcquire,
                          DeviceOp::PipelineCommit, DeviceOp::PipelineWait,
                          DeviceOp::PipelineRelease},
                         Does.Op);
  Found.Barrier |= Does.Op == DeviceOp::BlockBarrier ||
                   Does.Op == DeviceOp::GroupWait ||
                   Does.Op == DeviceOp::GroupBarrier || Does.Steps.Waits;
  Found.WarpOperation |= models::isWarpOperation(Does.Op);
  Found.Allocation |= Does.Op == DeviceOp::Allocate;
  Found.UnknownCall |= (Callee->IsUserCode && Callee->IsUserProvided) ||
                       Does.Op == DeviceOp::Unmodelled ||
                       Does.Op == DeviceOp::UnmodelledInWarp;
  Found.ThreadAxes[0] |=
      Does.Op == DeviceOp::GroupRank || Does.Op == DeviceOp::Lane;
  Found.BlockAxes[0] |= Does.Op == DeviceOp::GroupBlockRank;
  addAxis(Does.Op, 0, Found);
}

void KernelFeatures::addDestructors(const ir::Type &Of, Features &Found) {
  const ir::Type &Element = *Of.innermost();
  if (Element.Is != ir::Type::Record || !Element.layout().NeedsDestruction)
    return;
  addCall(Element.layout().Destructor, Found);
  for (const ir::Field *Part : Element.layout().Fields)
    addDestructors(*Part->Of, Found);
}

Features KernelFeatures::gather(const Node &Root) {
  Features Found;
  AxisFinder Axes;
  ir::walk(&Root, [&](const Node &Each) {
    Axes.visit(Each);
    Found.Size = llvm::SaturatingAdd<uint64_t>(Found.Size, 1);
    Found.Allocation |= Each.Is == Op::Allocate;
    if (Each.Is == Op::Asm)
      addAssembly(Each.Text, Found);
    if (Each.Is == Op::Variable && isShared(*Each.variable()))
      Found.SharedVariables.insert(Each.variable());
    // A function that is passed on is most likely called.
    if (Each.Is == Op::Call || Each.Is == Op::Function)
      addCall(Each.function(), Found);
    if (Each.Is == Op::Define || Each.Is == Op::Temporary)
      addDestructors(*Each.variable()->Of, Found);
    if (Each.Is == Op::Destroy || Each.Is == Op::Delete)
      addDestructors(*Each.Source, Found);
    return true;
  });
  Axes.addTo(Found);
  return Found;
}

const Features &KernelFeatures::of(const ir::Function &Defined) {
  auto [Entry, IsNew] = OfFunctions.try_emplace(&Defined);
  if (!IsNew || CallDepth > budget::device::CallDepth)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  const Node &Code = *Defined.body()->Code;
  Features Found = gather(Code);
  if (Found.Barrier)
    ir::walk(&Code, [&](const Node &Each) {
      if (isBranch(Each))
        Found.BarrierUnderBranch |= gather(Each).Barrier;
      return !isBranch(Each) && !Found.BarrierUnderBranch;
    });
  return Entry->second = std::move(Found);
}

/// The variable that \p Address is that of, or of a part of.
static const ir::Variable *variableAt(const Node &Address) {
  if (Address.Is == Op::Member || (Address.Is == Op::Offset && Address.Source))
    return variableAt(*Address[0]);
  return Address.Is == Op::Variable ? Address.variable() : nullptr;
}

static bool isAssignment(const Node &Each) {
  return (Each.Is == Op::Store || Each.Is == Op::Update) &&
         !Each.has(ir::Initializes);
}

static const Node &withoutConversions(const Node &Value) {
  const Node *Inner = &Value;
  while (Inner->Is == Op::Convert)
    Inner = (*Inner)[0];
  return *Inner;
}

static bool addsOrSubtracts(const Node &Each) {
  return Each.operation() == ir::Operation::Add ||
         Each.operation() == ir::Operation::Subtract;
}

/// Whether \p Assignment is like `i += step` or `i = i + step`.
static bool isStep(const Node &Assignment) {
  const Node &Target = *Assignment[0];
  if (Target.Is != Op::Variable || Assignment.Of->Is == ir::Type::Float)
    return false;
  if (Assignment.Is == Op::Update)
    return addsOrSubtracts(Assignment);
  const Node &Sum = withoutConversions(*Assignment[1]);
  if (Sum.Is != Op::Offset && (Sum.Is != Op::Binary || !addsOrSubtracts(Sum)))
    return false;
  const Node &Old = withoutConversions(*Sum[0]);
  return Old.Is == Op::Load && variableAt(*Old[0]) == Target.variable();
}

static bool mayWriteMemory(const Node &Call) {
  return !Call.function() || Call.function()->IsUserCode ||
         llvm::any_of(Call.arguments(), [](const Node *Argument) {
           return !Argument->Of->isArithmetic();
         });
}

static bool namesOneOf(const Node &Test,
                       ArrayRef<const ir::Variable *> Variables) {
  bool Found = false;
  ir::walk(&Test, [&](const Node &Each) {
    Found |= Each.Is == Op::Variable &&
             llvm::is_contained(Variables, Each.variable());
    return !Found;
  });
  return Found;
}

const LoopSummary &KernelFeatures::summaryOf(const Node &Loop) {
  auto [Entry, IsNew] = OfLoops.try_emplace(&Loop);
  LoopSummary &Summary = Entry->second;
  if (!IsNew)
    return Summary;
  auto Branches = [&](const Node &Each) {
    return isBranch(Each) || (Each.Is == Op::Loop && &Each != &Loop);
  };
  llvm::DenseMap<const ir::Variable *, unsigned> Assignments;
  ir::walk(&Loop, [&](const Node &Each) {
    Summary.HasJump |=
        Each.Is == Op::Break || Each.Is == Op::Return || Each.Is == Op::Goto;
    Summary.HasBranch |=
        Branches(Each) ||
        (Each.Is == Op::Call && Each.function() && Each.function()->body());
    if (Each.Is == Op::Store || Each.Is == Op::Copy || Each.Is == Op::Clear) {
      const ir::Variable *Target = variableAt(*Each[0]);
      Summary.MayInitialize |=
          !Target || !Target->isInFrame() || Target->IsAlias;
    }
    Summary.MayInitialize |= Each.Is == Op::Asm || Each.Is == Op::Unknown ||
                             (Each.Is == Op::Call && mayWriteMemory(Each));
    if (const ir::Variable *Target =
            isAssignment(Each) ? variableAt(*Each[0]) : nullptr) {
      Summary.Assigned.insert(Target);
      ++Assignments[Target];
    }
    return true;
  });
  ir::walk(&Loop, [&](const Node &Each) {
    if (isAssignment(Each) && isStep(Each) &&
        Assignments.lookup(Each[0]->variable()) == 1)
      Summary.Counters.push_back(Each[0]->variable());
    return !Branches(Each);
  });
  const Features Holds = gather(Loop);
  Summary.HasSignal = Holds.Signal || Holds.PhaseWait;
  Summary.HasBarrier = Holds.Barrier || Summary.HasSignal;
  Summary.MaySpin = !Holds.Barrier && !Holds.Signal &&
                    (Summary.Counters.empty() || Summary.HasJump);
  Summary.HasCopyWait = Holds.CopyWait;
  if (Holds.Barrier || Holds.CopyWait)
    ir::walk(&Loop, [&](const Node &Each) {
      if (Each.Is == Op::If && namesOneOf(*Each[0], Summary.Counters)) {
        const Features Under = gather(Each);
        Summary.WaitsInSomeRounds |= Under.Barrier || Under.CopyWait;
      }
      return !Summary.WaitsInSomeRounds;
    });
  return Summary;
}

} // namespace cudatidy::device
