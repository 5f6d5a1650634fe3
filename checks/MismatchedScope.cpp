// Reports a creation and a release that do not run equally often.

#include "checks/HostWords.h"
#include "checks/fixes/LoopRelease.h"

namespace cudatidy {
namespace {

void offerMove(Finding &Result, const host::UseAfterRelease &Found,
               const Program &Code) {
  const Stmt *Loop = syntaxOf(Found.Loop->Node);
  if (!Loop)
    return;
  const auto Fix = moveAfterLoop(*Found.Released, Loop, Code);
  if (Fix.empty())
    return;
  if (isSafeAfterLoop(*Found.Released, Loop, Code))
    Result.fix(Fix);
  else
    Result.note(Found.Released->place(),
                "it could move to after the loop, where it would also run if "
                "no round reaches it",
                Fix);
}

class MismatchedScopeCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    const HostFacts &Facts = Unit.hostFacts();
    for (const host::UseAfterRelease &Found : Facts.UsesAfterRelease)
      if (Found.Loop)
        report(wordReleaseInLoop(Found, Unit.program()));
    for (const host::Leak &Found : Facts.Leaks)
      if (Found.LastReleased) {
        Finding Result(
            Found.Anchor,
            formatv("{0} is created in every round of a loop but {1} "
                    "once after it, so all but the last leak",
                    describe(Found.What), releasedWord(Found.What)));
        Result.note(Found.Loop->Loc, "the loop is here");
        noteAt(Result, Found.LastReleased,
               "only the last one is " + releasedWord(Found.What) + " here");
        report(Result.rated(Severity::Medium));
      }
    for (const host::UncreatedRelease &Found : Facts.UncreatedReleases) {
      const Site *Shown = callLeadingTo(Found.Released, Found.What.Made);
      Finding Result(
          Shown, formatv("{0} is {1} on a path that never created it, where "
                         "it is uninitialized",
                         describe(Found.What), releasedWord(Found.What)));
      noteInner(Result, Found.Released, Shown,
                releasedWord(Found.What) + " here");
      noteAt(Result, Found.What.Made, "only some paths create it here");
      report(Result.rated(Severity::Medium));
    }
  }

  static Finding wordReleaseInLoop(const host::UseAfterRelease &Found,
                                   const Program &Code) {
    const Site *Shown = callLeadingTo(Found.Released, Found.Loop);
    const StringRef Released = releasedWord(Found.What);
    Finding Result(
        Shown, formatv("{0} is {1} inside a loop but comes from outside it, "
                       "so the next round {2}",
                       describe(Found.What), Released,
                       Found.IsRelease ? "releases it again" : "uses it dead"));
    noteInner(Result, Found.Released, Shown, Released + " here");
    if (!Found.IsRelease || Found.Used != Found.Released)
      noteAt(Result.endsAt(Found.Used), Found.Used,
             "a later round uses it here");
    noteOrigin(Result, Found.What);
    noteAt(Result, Found.Loop, "the loop is here");
    if (Shown == Found.Released && Shown->Caller == Found.Loop->Caller)
      offerMove(Result, Found, Code);
    return Result;
  }
};

} // namespace

DEFINE_CHECK(MismatchedScope)

} // namespace cudatidy
