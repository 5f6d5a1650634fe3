#include "analysis/host/Engine.h"
#include "analysis/Budgets.h"
#include "analysis/host/Callers.h"
#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/Functions.h"
#include "analysis/host/engine/MemberFacts.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::host {

/// Returns whether the engine came to the end of \p Entry. \p Steps are those
/// that the instances of its template have taken.
static bool analyseEntry(Session &Unit, const ir::Definition &Entry,
                         size_t &Steps) {
  const ir::Function &Function = *Entry.Defined;
  Unit.Judged.begin(Function, Coverage::Side::Host);
  raw_ostream *const Out = Unit.dumpOf(DumpKind::Paths, Function);
  if (Out)
    *Out << "paths of " << Function.Name << " at "
         << Unit.Printer->describe(Function.Loc) << "\n";
  bool IsFinished = false;
  if (Steps > budget::host::StepsPerTemplate) {
    Unit.Judged.giveUp("other instances of its template have taken the steps");
  } else {
    const llvm::TimeTraceScope Timed("HostFunction", Function.Name);
    const size_t FirstDebt = Unit.Facts.Debts.size();
    Run R(Unit, Entry);
    IsFinished = runEntry(R);
    passDebtsToCallers(Unit, Entry, FirstDebt);
    Steps += R.Steps;
    if (!IsFinished)
      Unit.Judged.giveUp("it is too long or too deeply nested");
  }
  if (Out)
    Unit.Printer->print(*Out, Unit.Judged.current());
  return IsFinished;
}

/// An instance of a template that its callers have been followed into is run by
/// itself only to show the branches that they do not take. Once its template
/// has had its steps, further instances seldom have other such branches.
static bool isSeenEnough(const Session &Unit, const ir::Definition &Entry,
                         size_t Steps) {
  return !Entry.IsRoot && Steps > budget::host::InnerEntrySteps &&
         Unit.Costs.lookup_or(Entry.Defined, SIZE_MAX) != SIZE_MAX;
}

// Every function that matters is an entry, so that a fault on a branch which
// today's callers never take is found too.
HostFacts analyse(const ir::Unit &Code, KernelOracle EffectsOf,
                  Coverage &Judged, Dump *Printer) {
  FunctionTraits Traits(Code);
  Session Unit(Code, EffectsOf, Traits, Judged, Printer);
  MemberFacts Members(Unit);
  Unit.Members = &Members;
  addCheckers(Unit.Events);
  bool IsComplete = true;
  llvm::DenseMap<SourceLocation, size_t> StepsByTemplate;
  for (const bool Roots : {true, false})
    for (const ir::Definition &Each : Code.Functions)
      if (Each.IsRoot == Roots &&
          !isSeenEnough(Unit, Each,
                        StepsByTemplate.lookup(Each.Defined->Loc)) &&
          (Traits.isRelevant(*Each.Defined) ||
           Members.touchesResource(*Each.Defined)))
        IsComplete &=
            analyseEntry(Unit, Each, StepsByTemplate[Each.Defined->Loc]);
  if (Code.Others)
    runCallers(Unit, Code.Others->uncheckedCallers());
  Unit.Events.finish(Unit, IsComplete);
  for (const Launch &Each : Unit.Facts.Launches)
    if (raw_ostream *Out = Unit.dumpOf(DumpKind::Launches, *Each.Kernel)) {
      *Out << "launch of " << Each.Kernel->Name << " at "
           << Printer->describe(Each.Site->Loc) << "\n";
      print(Each, *Out);
    }
  return std::move(Unit.Facts);
}

} // namespace cudatidy::host
