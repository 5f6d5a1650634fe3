// Answers the fixer's questions, and words its outcome.

#include "driver/FixSession.h"
#include "driver/fix/Diff.h"
#include "driver/report/Escape.h"
#include "driver/report/Summary.h"

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::driver {

Expected<Report> FixSession::report() {
  Expected<Report> Found = Results.report(Work);
  if (Found)
    baseline::putAside(Known, Files, *Found);
  return Found;
}

Expected<Report>
FixSession::reportOnReaders(const std::set<std::string> &Names) {
  project::FileSet Paths;
  for (const std::string &Name : Names)
    Paths.insert(Files.pathOf(Name));
  return Results.fullReport(Affected.of(Paths));
}

bool FixSession::isInProject(StringRef Name) {
  return Code.contains(Files.pathOf(Name));
}

Expected<Report> FixSession::run(const Request &Asked, Report Found,
                                 std::string &Summary) {
  fix::Fixer Fixes(Files, Asked.Fixes.value_or(fix::Choice()), *this);
  Expected<Report> Left = Fixes.run(Found);
  if (Left && !Asked.Diff && !Fixes.write())
    Left = report();
  if (!Left)
    return Left;
  for (const auto &[Name, Reason] : Fixes.leftAlone())
    tell("warning", "fixes to " + Files.shown(Name) + " not made: " + Reason);
  for (const auto &[Each, Reason] : Fixes.refused())
    tell("warning", "the fix for " + Each.Check + " at '" + Each.Id.Code +
                        "' in " + Files.shown(Each.Warning.At.File) +
                        " not made: " + Reason);
  size_t Count = 0;
  std::string Edited;
  for (const auto &[Name, Changed] : Fixes.changes()) {
    Count += Changed.Fixes;
    if (Asked.Diff)
      fix::printDiff(Name, Changed, outs());
    else
      Edited += "Edited " + printable(Files.shown(Name)) + "\n";
  }
  Summary += (Asked.Diff ? "Would fix " : "Fixed ") +
             counted(Count, "finding") + " in " +
             counted(Fixes.changes().size(), "file") + ".\n" + Edited;
  return Asked.Diff ? std::move(Found) : std::move(*Left);
}

} // namespace cudatidy::driver
