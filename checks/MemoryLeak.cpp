// Reports memory that is not freed on some path.

#include "checks/HostWords.h"
#include "checks/fixes/Checkers.h"
#include "checks/fixes/Edits.h"

namespace cudatidy {
namespace {

/// The statement after which a release could stand.
std::optional<WrittenStatement> lastStatementBefore(const host::Leak &Found) {
  const Stmt *Lost = Found.Lost->Node;
  if (!Found.Variable || !Found.Variable->getType()->isPointerType() ||
      (Found.How != host::Loss::Scope && Found.How != host::Loss::ProgramEnd) ||
      Lost->getBeginLoc().isMacroID())
    return std::nullopt;
  const auto *Block = dyn_cast<CompoundStmt>(Lost);
  const Stmt *Before = Block ? Block->body_back() : nullptr;
  if (const auto Leaving =
          Block ? std::nullopt : statementAround(Lost, Found.Lost->Function);
      Leaving && Leaving->Node == Lost &&
      Lost != Leaving->Block->body_front() &&
      !mentionsAny(Lost, Found.Variable->getNameAsString()))
    Before = *std::prev(llvm::find(Leaving->Block->body(), Lost));
  return Before ? statementAround(Before, Found.Lost->Function) : std::nullopt;
}

class MemoryLeakCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    Checkers Known(Unit, preprocessor(), CheckMacros);
    for (const host::Leak &Found : Unit.get<HostFacts>().Leaks)
      if (Found.What.Family != api::Family::Handle &&
          !(Found.LastReleased && isEnabled("cuda-mismatched-scope"))) {
        Finding Result = wordLeak(Found);
        offerRelease(Result, Found, Known);
        report(Result);
      }
  }

  static void offerRelease(Finding &Result, const host::Leak &Found,
                           Checkers &Known) {
    const StringRef Releaser = api::releaserOf(Found.What.Family);
    const auto Last = lastStatementBefore(Found);
    if (!Last || Releaser.empty())
      return;
    const SourceLocation Loc = Last->Text.getEnd();
    const StringRef Name = Found.Variable->getName();
    const bool IsDelete = Releaser.starts_with("delete");
    const std::string Call =
        formatv(IsDelete ? "{0} {1}" : "{0}({1})", Releaser, Name);
    Result.note(
        Last->Text.getBegin(), "'" + Call + "' after this would free it",
        insertAfter(*Last,
                    IsDelete || Found.What.Family == api::Family::Heap
                        ? Call + ";"
                        : Known.checked(Call, Loc),
                    Found.Variable->getASTContext().getSourceManager()));
  }

  const std::string CheckMacros = textOption("CheckMacros");
};

} // namespace

DEFINE_CHECK(MemoryLeak)

} // namespace cudatidy
