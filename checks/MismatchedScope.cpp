// Reports a creation and a release that do not run equally often.

#include "checks/Edits.h"
#include "checks/HostWords.h"
#include "clang/Lex/Lexer.h"

namespace cudatidy {
namespace {

/// Whether \p Release means the same after \p Loop, and the loop has no way out
/// that would then go past it.
bool canLeave(const Stmt *Release, const Stmt *Loop,
              const SourceManager &Sources) {
  bool Can = true;
  walk(Release, [&](const Stmt *Node) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
      Can &= !Sources.isPointWithin(
          Sources.getExpansionLoc(Name->getDecl()->getLocation()),
          Sources.getExpansionLoc(Loop->getBeginLoc()),
          Sources.getExpansionLoc(Loop->getEndLoc()));
    return Can;
  });
  walk(Loop, [&](const Stmt *Node) {
    return Can &= !isa<ReturnStmt, GotoStmt, CXXThrowExpr>(Node);
  });
  return Can;
}

SmallVector<FixItHint, 2> moveAfterLoop(const Site *Release, const Stmt *Loop,
                                        const Program &Code) {
  const ASTContext &Context = Code.context();
  const SourceManager &Sources = Context.getSourceManager();
  const auto Statement = statementAround(Release->Node, Release->Function);
  const auto Around = statementAround(Loop, Release->Function);
  if (!Statement || !Around || Around->Node != Loop ||
      !llvm::is_contained(Loop->children(), Statement->Block) ||
      (!isa<Expr>(Statement->Node) &&
       Statement->Node->getBeginLoc().isFileID()) ||
      !canLeave(Release->Node, Loop, Sources))
    return {};
  return {removal(*Statement, Sources),
          insertAfter(*Around,
                      Lexer::getSourceText(Statement->Text, Sources,
                                           Context.getLangOpts()),
                      Sources)};
}

class MismatchedScopeCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    const HostFacts &Facts = Unit.get<HostFacts>();
    for (const host::UseAfterRelease &Found : Facts.UsesAfterRelease)
      if (Found.Loop)
        report(wordReleaseInLoop(Found, Unit.program()));
    for (const host::Leak &Found : Facts.Leaks)
      if (Found.LastReleased) {
        Finding Result(
            Found.Anchor->place(),
            formatv("{0} is created in every round of a loop but {1} "
                    "once after it, so all but the last leak",
                    describe(Found.What), releasedWord(Found.What)));
        Result.note(Found.Loop->getBeginLoc(), "the loop is here");
        noteAt(Result, Found.LastReleased,
               "only the last one is " + releasedWord(Found.What) + " here");
        report(Result);
      }
    for (const host::UncreatedRelease &Found : Facts.UncreatedReleases) {
      const Site *Shown = callLeadingTo(Found.Released, Found.What.Made);
      Finding Result(
          Shown->place(),
          formatv("{0} is {1} on a path that never created it, where "
                  "it is uninitialized",
                  describe(Found.What), releasedWord(Found.What)));
      noteInner(Result, Found.Released, Shown,
                releasedWord(Found.What) + " here");
      noteAt(Result, Found.What.Made, "only some paths create it here");
      report(Result);
    }
  }

  static Finding wordReleaseInLoop(const host::UseAfterRelease &Found,
                                   const Program &Code) {
    const Site *Shown = callLeadingTo(Found.Released, Found.Loop);
    const StringRef Released = releasedWord(Found.What);
    Finding Result(
        Shown->place(),
        formatv("{0} is {1} inside a loop but comes from outside it, "
                "so the next round {2}",
                describe(Found.What), Released,
                Found.IsRelease ? "releases it again" : "uses it dead"));
    noteInner(Result, Found.Released, Shown, Released + " here");
    if (!Found.IsRelease || Found.Used != Found.Released)
      noteAt(Result, Found.Used, "a later round uses it here");
    noteOrigin(Result, Found.What);
    noteAt(Result, Found.Loop, "the loop is here");
    if (Shown == Found.Released && Shown->Caller == Found.Loop->Caller)
      Result.fix(moveAfterLoop(Shown, Found.Loop->Node, Code));
    return Result;
  }
};

} // namespace

DEFINE_CHECK(MismatchedScope)

} // namespace cudatidy
