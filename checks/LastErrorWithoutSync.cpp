// Reports a verdict on a kernel that is given while the kernel may still run.

#include "checks/HostWords.h"
#include "checks/fixes/Checkers.h"
#include "checks/fixes/Edits.h"

namespace cudatidy {
namespace {

class LastErrorWithoutSyncCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    Checkers Known(Unit, preprocessor(), CheckMacros);
    const SourceManager &Sources = Unit.program().context().getSourceManager();
    for (const host::LaunchDebt &Debt : Unit.hostFacts().Debts) {
      const bool IsLost = !Debt.Checked && Debt.ReachesEnd && !Debt.Waived;
      if (!Debt.EarlyRead || (!IsLost && !Strict))
        continue;
      // A checking function that many launches share is not to blame.
      const Site *Shown = Debt.EarlyRead->seenWith(Debt.Launch);
      // In a library, one such function or macro is the cause of them all.
      const SourceLocation Read =
          Sources.getSpellingLoc(Debt.EarlyRead->place());
      const bool IsShared = !Strict && Unit.program().isUserCode(Read) &&
                            Read != Unit.program().writtenAt(Shown->place());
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
