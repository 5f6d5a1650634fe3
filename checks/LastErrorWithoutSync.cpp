// Reports a verdict on a kernel that is given while the kernel may still run.

#include "checks/HostWords.h"
#include "checks/fixes/Checkers.h"
#include "checks/fixes/Edits.h"

namespace cudatidy {
namespace {

bool isLost(const host::LaunchDebt &Debt) {
  return !Debt.Checked && Debt.ReachesEnd && !Debt.Waived;
}

class LastErrorWithoutSyncCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    Checkers Known(Unit, preprocessor(), CheckMacros);
    const SourceManager &Sources = Unit.program().context().getSourceManager();
    const auto Debts = llvm::make_filter_range(
        Unit.hostFacts().Debts, [&](const host::LaunchDebt &Debt) {
          return Debt.EarlyRead && (isLost(Debt) || Strict);
        });
    // The calls that lead to each read, by where that is spelt.
    llvm::DenseMap<SourceLocation, llvm::DenseSet<SourceLocation>> Uses;
    for (const host::LaunchDebt &Debt : Debts)
      Uses[Sources.getSpellingLoc(Debt.EarlyRead->place())].insert(
          Debt.EarlyRead->seenWith(Debt.Launch)->place());
    for (const host::LaunchDebt &Debt : Debts) {
      const bool IsLost = isLost(Debt);
      const Site *Shown = Debt.EarlyRead->seenWith(Debt.Launch);
      // A macro or a function that many launches share is one cause. In a
      // library the warning stands there, so all files give the same one.
      const SourceLocation Read =
          Sources.getSpellingLoc(Debt.EarlyRead->place());
      const bool IsShared =
          !Strict && Unit.program().isUserCode(Read) && Uses[Read].size() > 1;
      const bool IsInLibrary = !Debt.Launch->seenFrom(0)->Function->IsMain;
      Finding Result(
          IsShared && IsInLibrary ? Read : Shown->place(),
          formatv("{0} is called while {1} may still be running, {2}",
                  calleeIn(Debt.EarlyRead->Node), kernelOf(Debt),
                  IsLost ? "and no checked call waits for it, so a fault in "
                           "the kernel is lost"
                         : "so it cannot report a fault in the kernel"));
      if (IsShared)
        Result.causedBy(Read);
      if (IsShared && IsInLibrary)
        noteAt(Result, Shown, "reached from here");
      else
        noteInner(Result, Debt.EarlyRead, Shown, "the last error is read here");
      noteAt(Result, Debt.Launch, "the kernel is launched here");
      if (IsLost)
        noteAt(Result, Debt.Waited,
               "this waits, but its status is not checked");
      if (const auto Statement = statementAround(Shown);
          Statement && !Debt.Waited && isa<Expr, DoStmt>(Statement->Node))
        Result.note(Statement->Text.getBegin(),
                    formatv("a checked {0} after this would report it",
                            models::DeviceWaitCall),
                    insertAfter(*Statement,
                                Known.checked(models::DeviceWaitCall,
                                              Statement->Text.getBegin()),
                                Sources));
      report(Result);
    }
  }

  const bool Strict = flagOption("Strict");
  const std::string CheckMacros = textOption("CheckMacros");
};

} // namespace

DEFINE_CHECK(LastErrorWithoutSync)

} // namespace cudatidy
