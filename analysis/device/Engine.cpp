// Shares out the steps among the kernels, and keeps one fault for each cause.

#include "analysis/device/Engine.h"
#include "analysis/device/checkers/Effects.h"
#include "analysis/device/engine/Grid.h"
#include "analysis/device/plan/Causes.h"
#include "analysis/device/plan/InputSearch.h"
#include "analysis/device/plan/RunPlanner.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::device {

struct Engine::Parts {
  const ir::Unit &Code;
  Dump *Printer;
  KernelFeatures Features;
  std::map<const ir::Function *, KernelEffects> Effects;
};

Engine::Engine(const ir::Unit &Code, Dump *Printer)
    : Own(new Parts{Code, Printer, KernelFeatures(Code.KernelEffort)}) {}

Engine::~Engine() = default;

const KernelEffects &Engine::effectsOf(const ir::Function &Kernel) {
  CUDA_TIDY_ASSERT(Kernel.body());
  const auto [Entry, IsNew] = Own->Effects.try_emplace(&Kernel);
  if (IsNew) {
    const llvm::TimeTraceScope Timed("Probe", Kernel.Name);
    const RunRecord Probe = runGrid(RunSetup::probeOf(Kernel), Own->Features);
    Entry->second = effectsIn(Probe.Log, Probe.Facts);
  }
  return Entry->second;
}

/// A function that nothing here calls can show only faults of its own.
static bool isWorthRunning(const ir::Definition &Each, KernelFeatures &Code) {
  const ir::Function &Function = *Each.Defined;
  if (Function.IsKernel)
    return Function.body() != nullptr;
  if (!Function.RunsOnDevice || Each.IsUsed || !Function.body())
    return false;
  const Features &Uses = Code.of(Function);
  return Uses.cooperates() || Uses.Allocation;
}

/// Whether this unit makes the launch, or may have chosen the size of a buffer
/// for it. If not, the kernel's own unit sees as much.
static bool hasPartInUnit(const Launch &Made) {
  constexpr ptrdiff_t LauncherAndWrapper = 2;
  return Made.Site->From ||
         (llvm::count_if(Made.Calls,
                         [](const ir::Node *Each) { return !Each->From; }) <
              LauncherAndWrapper &&
          llvm::any_of(Made.Buffers, [](const LaunchBuffer &Each) {
            return Each.Bytes.Exact || Each.Bytes.Of;
          }));
}

std::vector<Fault> Engine::findFaults(ArrayRef<Launch> Launches,
                                      Coverage &Judged) {
  for (const ir::Function *Instance : Own->Code.LeftOut) {
    Judged.begin(*Instance, Coverage::Side::Device);
    Judged.giveUp("its template has more instances than there is room for");
  }
  llvm::MapVector<SourceLocation, std::vector<const ir::Function *>> ByTemplate;
  llvm::DenseSet<SourceLocation> Used;
  for (const ir::Definition &Each : Own->Code.Functions) {
    if (isWorthRunning(Each, Own->Features))
      ByTemplate[Each.Defined->Loc].push_back(Each.Defined);
    if (Each.IsUsed)
      Used.insert(Each.Defined->Loc);
  }
  llvm::DenseMap<const ir::Function *, std::vector<const Launch *>> LaunchesOf;
  for (const Launch &Each : Launches) {
    const bool IsLinked = Each.Kernel->body()->IsLinked;
    if (IsLinked && !hasPartInUnit(Each))
      continue;
    if (IsLinked && !LaunchesOf.contains(Each.Kernel))
      ByTemplate[Each.Kernel->Loc].push_back(Each.Kernel);
    LaunchesOf[Each.Kernel].push_back(&Each);
  }

  std::vector<std::vector<Fault>> Plain;
  std::vector<InputSearch> Searches;
  for (const auto &[Loc, Instances] : ByTemplate) {
    std::vector<Fault> &Found = Plain.emplace_back();
    uint64_t Steps = 0;
    InputSearch &Inputs = Searches.emplace_back(Instances, Used.contains(Loc),
                                                Own->Features, Own->Printer);
    for (const ir::Function *Function : Instances) {
      Judged.begin(*Function, Coverage::Side::Device);
      if (Steps > budget::device::StepsPerTemplate) {
        Judged.giveUp("the other instances of its template took all the steps");
        continue;
      }
      const llvm::TimeTraceScope Timed(
          Function->IsKernel ? "Kernel" : "DeviceFunction", Function->Name);
      RunPlanner Runs(*Function, Own->Features, Found, Judged, Own->Printer);
      Runs.judge(LaunchesOf.lookup(Function));
      Steps += Runs.steps();
      Inputs.search(*Function, LaunchesOf.lookup(Function), Judged);
    }
  }
  holdToWideIndexes(Searches);

  std::vector<Fault> Kept;
  for (const auto &[Found, Inputs] : llvm::zip(Plain, Searches)) {
    keepCauses(Found, Kept);
    // A fault that needs no search says more than one of its kind that does.
    for (const Fault &Each : Inputs.faults())
      if (llvm::none_of(Found, [&](const Fault &Other) {
            return Other.Kind == Each.Kind;
          }))
        Kept.push_back(Each);
  }
  return Kept;
}

} // namespace cudatidy::device
