#include "analysis/host/Callers.h"
#include "analysis/Budgets.h"
#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/Functions.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::host {

static void runAll(Session &Unit, ArrayRef<const ir::Function *> Callers,
                   bool MayLackCallers) {
  size_t Steps = 0;
  for (const ir::Function *Each : Callers) {
    if (Steps > budget::host::LinkedEntrySteps)
      return;
    if (!Each->RunsOnHost || !Unit.Traits.isRelevant(*Each))
      continue;
    const llvm::TimeTraceScope Timed("Caller", Each->Name);
    Unit.Judged.begin(*Each, Coverage::Side::Host);
    const ir::Definition Entry{Each, false, true,
                               MayLackCallers && !Each->IsMain};
    Run R(Unit, Entry);
    runEntry(R);
    Steps += R.Steps;
  }
}

// Their own callers are not looked for, so their debts are not judged.
void runCallers(Session &Unit, ArrayRef<const ir::Function *> Callers) {
  runAll(Unit, Callers, /*MayLackCallers=*/true);
}

static bool isOpen(const LaunchDebt &Debt) {
  return Debt.ReachesEnd && !Debt.Waived;
}

static bool leadsThrough(const Site *At, const ir::Function &Function) {
  return At &&
         (At->Function == &Function || leadsThrough(At->Caller, Function));
}

/// The launches in \p Entry whose error every caller that was run reads.
static llvm::SmallPtrSet<const Node *, 4>
readByCallers(const Session &Unit, const ir::Function &Entry) {
  Coverage Unreported;
  Session Aside(Unit, Unreported);
  addCheckers(Aside.Events);
  runAll(Aside, Unit.Code.Others->usersOf(Entry, false).Functions,
         /*MayLackCallers=*/false);
  llvm::SmallPtrSet<const Node *, 4> Read, Unread;
  for (const LaunchDebt &Debt : Aside.Facts.Debts)
    if (leadsThrough(Debt.Launch, Entry))
      (isOpen(Debt) && !Debt.ErrorRead ? Unread : Read)
          .insert(Debt.Launch->Node);
  Read.remove_if([&](const Node *Each) { return Unread.contains(Each); });
  return Read;
}

void passDebtsToCallers(Session &Unit, const ir::Definition &Entry,
                        size_t First) {
  const ir::Function &Function = *Entry.Defined;
  const auto Debts = llvm::drop_begin(Unit.Facts.Debts, First);
  if (Function.IsMain || llvm::none_of(Debts, isOpen))
    return;
  const bool IsCalledElsewhere =
      Unit.Code.Others && Unit.Code.Others->isNamedElsewhere(Function);
  std::optional<llvm::SmallPtrSet<const Node *, 4>> Read;
  for (LaunchDebt &Debt : llvm::make_filter_range(Debts, isOpen)) {
    // Only the wait is owed. A caller is judged for that as an entry of its
    // own, and one that is given a status expects to do the waiting.
    if (Debt.ErrorRead) {
      Debt.Waived = IsCalledElsewhere || Entry.IsUsed ||
                    Function.Of->Status != models::Library::None;
    } else if (IsCalledElsewhere) {
      if (!Read)
        Read = readByCallers(Unit, Function);
      Debt.Waived = Read->contains(Debt.Launch->Node);
    }
  }
}

} // namespace cudatidy::host
