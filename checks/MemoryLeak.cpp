// Reports memory that is not freed on some path.

#include "checks/HostWords.h"
#include "checks/fixes/Checkers.h"
#include "checks/fixes/Edits.h"

namespace cudatidy {
namespace {

/// The statement after which a release could stand.
std::optional<WrittenStatement> lastStatementBefore(const host::Leak &Found) {
  const Stmt *Lost = syntaxOf(Found.Lost->Node);
  if (!Lost || !Found.Variable || !Found.Variable->Of->isPointer() ||
      (Found.How != host::Loss::Scope && Found.How != host::Loss::ProgramEnd) ||
      Lost->getBeginLoc().isMacroID())
    return std::nullopt;
  const auto *Block = dyn_cast<CompoundStmt>(Lost);
  const Stmt *Before = Block ? Block->body_back() : nullptr;
  if (const auto Leaving = Block ? std::nullopt : statementAround(Found.Lost);
      Leaving && Leaving->Node == Lost &&
      Lost != Leaving->Block->body_front() &&
      !mentionsAny(Lost, Found.Variable->Name.str()))
    Before = *std::prev(llvm::find(Leaving->Block->body(), Lost));
  return Before ? statementAround(Before, declarationOf(Found.Lost->Function))
                : std::nullopt;
}

class MemoryLeakCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    Checkers Known(Unit, preprocessor(), CheckMacros);
    for (const host::Leak &Found : Unit.hostFacts().Leaks)
      if (Found.What.Family != models::Family::Handle &&
          !(Found.LastReleased && isEnabled("cuda-mismatched-scope"))) {
        Finding Result =
            wordLeak(Found, Unit.program().context().getSourceManager());
        offerRelease(Result, Found, Known);
        report(Result);
      }
  }

  static void offerRelease(Finding &Result, const host::Leak &Found,
                           Checkers &Known) {
    const StringRef Releaser = models::releaserOf(Found.What.Family);
    const auto Last = lastStatementBefore(Found);
    if (!Last || Releaser.empty())
      return;
    const SourceLocation Loc = Last->Text.getEnd();
    const StringRef Name = Found.Variable->Name;
    const bool IsDelete = Releaser.starts_with("delete");
    const std::string Call =
        formatv(IsDelete ? "{0} {1}" : "{0}({1})", Releaser, Name);
    Result.note(
        Last->Text.getBegin(), "'" + Call + "' after this would free it",
        insertAfter(
            *Last,
            IsDelete || Found.What.Family == models::Family::Heap
                ? Call + ";"
                : Known.checked(Call, Loc),
            declarationOf(Found.Variable)->getASTContext().getSourceManager()));
  }

  const std::string CheckMacros = textOption("CheckMacros");
};

} // namespace

DEFINE_CHECK(MemoryLeak)

} // namespace cudatidy
