// Shares out the steps among the kernels, and keeps one fault for each cause.

#include "analysis/device/KernelFaults.h"
#include "analysis/device/Examiner.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::device {

/// No more instances are begun after so many.
constexpr uint64_t StepsPerTemplate = 2 * StepsPerRun;

/// A function that nothing here calls can show only faults of its own.
static bool isWorthRunning(const FunctionDecl *Function, Survey &Reader) {
  if (isKernel(Function))
    return true;
  if (!runsOnDevice(Function) || Reader.program().isUsed(Function))
    return false;
  const Features &Uses = Reader.featuresOf(Function);
  return Uses.Barrier || Uses.WarpOperation || Uses.Allocation ||
         !Uses.SharedVariables.empty();
}

static SourceLocation locationOf(const Decl *Named) {
  return Named ? Named->getLocation() : SourceLocation();
}

static bool isRace(const Fault &Found) {
  return Found.Kind == FaultKind::SharedRace ||
         Found.Kind == FaultKind::GlobalRace;
}

static bool areInOneRun(const Fault &A, const Fault &B) {
  return A.Under.Function == B.Under.Function && A.Under.From == B.Under.From &&
         A.Under.Sample == B.Under.Sample && A.End && B.End;
}

/// Whether there is one place at which a barrier would end both races.
static bool overlap(const Fault &A, const Fault &B) {
  return areInOneRun(A, B) && A.Begin <= B.End && B.Begin <= A.End;
}

/// Whether two races on one object begin at one barrier, and one change of mind
/// about warps may end both.
static bool haveOneCure(const Fault &A, const Fault &B) {
  return placeOf(A.Since) == placeOf(B.Since) &&
         (!areInOneRun(A, B) || (A.IsWithinWarp && B.IsWithinWarp &&
                                 A.Kind == FaultKind::SharedRace));
}

/// Whether \p Cause accounts for \p Effect. Places are compared, not nodes,
/// because the two may be in different instances of a template.
static bool explains(const Fault &Cause, const Fault &Effect) {
  if (patternOf(Cause.Under.Function) != patternOf(Effect.Under.Function))
    return false;
  const bool SameObject = locationOf(Cause.Object) == locationOf(Effect.Object);
  if (Effect.Kind == FaultKind::UninitializedRead && Cause.Kind != Effect.Kind)
    return Cause.Kind == FaultKind::DivergentBarrier ||
           (SameObject &&
            (isRace(Cause) || Cause.Kind == FaultKind::HarmfulExit ||
             (Cause.Kind == FaultKind::OutOfBounds &&
              placeOf(Cause.Main.At) == placeOf(Effect.Main.At))));
  if (Effect.Kind == FaultKind::AbsentSource &&
      (Cause.Kind == FaultKind::AbsentLane ||
       Cause.Kind == FaultKind::MaskOmitsCaller))
    return true;
  if (Cause.Kind != Effect.Kind || &Cause >= &Effect)
    return false;
  switch (Effect.Kind) {
  case FaultKind::SharedRace:
  case FaultKind::GlobalRace:
    if (overlap(Cause, Effect))
      return SameObject || (Cause.Since == Effect.Since &&
                            Cause.IsWithinWarp == Effect.IsWithinWarp);
    return SameObject && haveOneCure(Cause, Effect);
  case FaultKind::UninitializedRead:
    return SameObject;
  case FaultKind::OutOfBounds:
    // One missing guard lets a thread past the end of all its arrays.
    return SameObject || (Cause.Under.From == Effect.Under.From &&
                          Cause.Main.Block == Effect.Main.Block &&
                          (Cause.Main.Thread == Effect.Main.Thread ||
                           (Cause.IsSizeTrial && Effect.IsSizeTrial)));
  case FaultKind::AbsentLane:
    return placeOf(Cause.Other.At) == placeOf(Effect.Other.At);
  default:
    return false;
  }
}

KernelFaults KernelFaults::compute(Analysis &Unit) {
  for (const FunctionDecl *Instance : Unit.program().leftOut())
    Unit.giveUpOn(Instance);
  Survey Reader(Unit.program());
  llvm::MapVector<const FunctionDecl *, std::vector<const FunctionDecl *>>
      ByTemplate;
  for (const FunctionDecl *Function : Unit.program().functions())
    if (isWorthRunning(Function, Reader))
      ByTemplate[patternOf(Function)].push_back(Function);
  if (ByTemplate.empty())
    return {};
  llvm::DenseMap<const FunctionDecl *, std::vector<const Launch *>> LaunchesOf;
  for (const Launch &Each : Unit.get<Launches>().All)
    LaunchesOf[Each.Kernel].push_back(&Each);

  KernelFaults Result;
  for (const auto &[Pattern, Instances] : ByTemplate) {
    std::vector<Fault> Found;
    uint64_t Steps = 0;
    for (const FunctionDecl *Function : Instances) {
      if (Steps > StepsPerTemplate) {
        Unit.giveUpOn(Function);
        continue;
      }
      const llvm::TimeTraceScope Timed(isKernel(Function) ? "Kernel"
                                                          : "DeviceFunction",
                                       Function->getNameAsString());
      Examiner Runs(Reader, Function, Found);
      if (!Runs.examine(LaunchesOf.lookup(Function)))
        Unit.giveUpOn(Function);
      Steps += Runs.steps();
    }
    for (const Fault &Effect : Found)
      if (llvm::none_of(Found, [&](const Fault &Cause) {
            return explains(Cause, Effect);
          }))
        Result.All.push_back(Effect);
  }
  return Result;
}

} // namespace cudatidy::device
