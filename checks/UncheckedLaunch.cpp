// Reports a launch whose launch error is never read.

#include "checks/HostWords.h"
#include "checks/fixes/Checkers.h"
#include "checks/fixes/Edits.h"
#include "checks/fixes/Tolerance.h"

namespace cudatidy {
namespace {

class UncheckedLaunchCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    Checkers Known(Unit, preprocessor(), CheckMacros);
    Tolerance Tolerated(Unit);
    const std::vector<host::LaunchDebt> &Debts = Unit.hostFacts().Debts;
    // There a new check would itself come too early, or read an older error.
    llvm::DenseSet<const ir::Node *> NeedJudgement;
    for (const host::LaunchDebt &Debt : Debts)
      if (Debt.AfterFailure || (Debt.ReachesEnd && !Debt.Checked))
        NeedJudgement.insert(Debt.Launch->Node);
    for (const host::LaunchDebt &Debt : Debts) {
      if (Debt.ErrorRead || !Debt.ReachesEnd || (Debt.Waived && !Strict) ||
          (Debt.Cleared && Debt.Cleared == Debt.EarlyRead &&
           isEnabled("cuda-unchecked-status")))
        continue;
      Finding Result(Debt.Launch,
                     formatv("the launch error of {0} is never read, so a "
                             "rejected launch goes unnoticed",
                             kernelOf(Debt)));
      if (Debt.Cleared)
        noteAt(Result, Debt.Cleared, "the error is cleared here, unread");
      else
        noteAt(Result, Debt.Waited,
               "this waits for the kernel, but succeeds if it never started");
      offerCheck(Result, Debt.Launch,
                 !NeedJudgement.contains(Debt.Launch->Node), Unit.program(),
                 Known, Tolerated);
      report(Result);
    }
  }

  static void offerCheck(Finding &Result, const Site *Launch, bool IsSafe,
                         const Program &Code, Checkers &Known,
                         Tolerance &Tolerated) {
    const auto Statement = statementAround(Launch);
    if (!Statement || !isa<Expr>(Statement->Node))
      return;
    const SourceLocation Loc = Statement->Text.getBegin();
    const Checker *With = Known.at(Loc, models::Library::Runtime);
    if (!With)
      return;
    const FixItHint Fix =
        insertAfter(*Statement, Known.checked(models::LastErrorCall, Loc),
                    Code.context().getSourceManager());
    if (IsSafe && With->Is == Checker::Fitness::Safe &&
        !Tolerated.followsToleratedFailure(syntaxOf(Launch->Node),
                                           declarationOf(Launch->Function)))
      Result.fix(Fix);
    else
      Result.note(Loc,
                  formatv("a checked {0} would read it", models::LastErrorCall),
                  Fix);
  }

  const bool Strict = flagOption("Strict");
  const std::string CheckMacros = textOption("CheckMacros");
};

} // namespace

DEFINE_CHECK(UncheckedLaunch)

} // namespace cudatidy
