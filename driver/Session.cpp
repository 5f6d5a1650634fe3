// The steps from jobs to an exit status.

#include "driver/Session.h"
#include "driver/IncrementalRun.h"
#include "driver/Shards.h"
#include "driver/baseline/BaselineFile.h"
#include "driver/baseline/Since.h"
#include "driver/fix/Diff.h"
#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "driver/report/Summary.h"

using namespace llvm;
using namespace cudatidy::report;
using cudatidy::project::Job;

namespace cudatidy::driver {
namespace {

class Session {
public:
  Session(const Request &Asked, std::string Root)
      : Asked(Asked), Files(std::move(Root)) {}

  Expected<ExitStatus> lint(std::vector<Job> Jobs);
  Expected<ExitStatus> merge();

private:
  Error openBaselines();
  Error learnFormerFindings(baseline::Since &Branch, const Report &Now);
  Expected<Report> withoutKnown(Expected<Report> Found);
  Expected<ExitStatus> fix(Report Found, IncrementalRun &Analysis);
  Expected<ExitStatus> finish(Report Found);
  Error writeBaseline(const Report &Found);
  void print(const Report &Found);
  raw_ostream &aside() const { return Asked.Quiet ? nulls() : errs(); }

  const Request &Asked;
  Workspace Files;
  std::vector<baseline::Baseline> Known;
  std::string Epilogue; ///< What was done to files, for the summary.
};

} // namespace

/// Comes first, so that a wrong name does not cost a whole run.
Error Session::openBaselines() {
  if (!Asked.NewBaseline.empty())
    return baseline::checkReplaceable(Asked.NewBaseline);
  if (Asked.Baseline.empty())
    return Error::success();
  return baseline::load(Asked.Baseline, Files).moveInto(Known.emplace_back());
}

Error Session::learnFormerFindings(baseline::Since &Branch, const Report &Now) {
  auto Analyse = [&](ArrayRef<Job> Jobs, Workspace &Former) {
    return IncrementalRun(Jobs, Former, !Asked.Quiet).report();
  };
  return Branch.baselineFor(Now, Files, Analyse).moveInto(Known.emplace_back());
}

Expected<Report> Session::withoutKnown(Expected<Report> Found) {
  if (Found)
    baseline::putAside(Known, Files, *Found);
  return Found;
}

Expected<ExitStatus> Session::lint(std::vector<Job> Jobs) {
  if (Error Failed = openBaselines())
    return Failed;
  std::optional<baseline::Since> Branch;
  if (!Asked.Since.empty()) {
    auto Changed = baseline::changesSince(Asked.Since, Files.root());
    if (!Changed)
      return Changed.takeError();
    Jobs = Branch.emplace(std::move(*Changed), std::move(Jobs)).affectedJobs();
  }
  Jobs = jobsOfShard(std::move(Jobs), Asked.Part, Files);
  IncrementalRun Analysis(Jobs, Files, !Asked.Quiet);
  Report Found;
  if (Error Failed = Analysis.report().moveInto(Found))
    return Failed;
  if (Error Failed =
          Branch ? learnFormerFindings(*Branch, Found) : Error::success())
    return Failed;
  baseline::putAside(Known, Files, Found);
  return Asked.Fixes ? fix(std::move(Found), Analysis)
                     : finish(std::move(Found));
}

Expected<ExitStatus> Session::merge() {
  if (Error Failed = openBaselines())
    return Failed;
  Expected<Report> All = withoutKnown(mergeReports(Asked.Paths));
  if (!All)
    return All.takeError();
  if (!Asked.NewBaseline.empty() && !All->KnownFindings.empty())
    return createStringError("these reports leave out known findings, which "
                             "the new baseline would lack");
  return finish(std::move(*All));
}

Expected<ExitStatus> Session::fix(Report Found, IncrementalRun &Analysis) {
  auto Again = [&] { return withoutKnown(Analysis.report()); };
  fix::Fixer Fixes(Files, *Asked.Fixes);
  Expected<Report> Left = Fixes.run(Found, Again);
  if (Left && !Asked.Diff && !Fixes.write())
    Left = Again();
  if (!Left)
    return Left.takeError();
  for (const auto &[Name, Reason] : Fixes.leftAlone())
    tell("warning", "fixes to " + Files.shown(Name) + " not made: " + Reason);
  size_t Count = 0;
  for (const auto &[Name, Changed] : Fixes.changes()) {
    Count += Changed.Fixes;
    if (Asked.Diff)
      fix::printDiff(Name, Changed, outs());
  }
  Epilogue = (Asked.Diff ? "Would fix " : "Fixed ") +
             counted(Count, "finding") + " in " +
             counted(Fixes.changes().size(), "file") + ".\n";
  return finish(Asked.Diff ? std::move(Found) : std::move(*Left));
}

Error Session::writeBaseline(const Report &Found) {
  std::vector<std::string> Scope;
  if (!Asked.Merge)
    Scope = Asked.Paths.empty() ? std::vector<std::string>{"."} : Asked.Paths;
  if (Error Failed = baseline::save(Found, Scope, Asked.NewBaseline, Files))
    return Failed;
  Epilogue += "Recorded " + counted(Found.Findings.size(), "finding") +
              " and " + counted(Found.failedUnits().size(), "failed file") +
              " in " + printable(Asked.NewBaseline) + ".\n";
  return Error::success();
}

void Session::print(const Report &Found) {
  switch (Asked.Output) {
  case Format::Text:
    // A patch must stand alone, and a new baseline says all that was found.
    if (!Asked.Diff && Asked.NewBaseline.empty())
      printText(Found, Files, Asked.Excerpts, outs());
    return;
  case Format::Json:
    return printJson(Found, outs());
  case Format::Sarif:
    return printSarif(Found, outs());
  case Format::GitHub:
    return printGitHub(Found, outs());
  case Format::GitLab:
    return printGitLab(Found, outs());
  }
}

Expected<ExitStatus> Session::finish(Report Found) {
  Found.Part = Asked.Part;
  if (!Asked.NewBaseline.empty())
    if (Error Failed = writeBaseline(Found))
      return Failed;
  print(Found);
  outs().flush();
  if (Asked.Statistics)
    printStatistics(Found, Files, errs());
  printSummary(Found, aside());
  aside() << Epilogue;
  if (!Asked.NewBaseline.empty())
    return Clean;
  if (!Found.Failures.empty())
    return Incomplete;
  return Found.Findings.empty() ? Clean : Findings;
}

Expected<ExitStatus> lintJobs(const Request &Asked, std::vector<Job> Jobs) {
  const SmallVector<std::string> Units(
      map_range(Jobs, [](const Job &Each) { return Each.File; }));
  return Session(Asked, rootOf(Units)).lint(std::move(Jobs));
}

Expected<ExitStatus> mergeRuns(const Request &Asked) {
  return Session(Asked, rootOf({})).merge();
}

} // namespace cudatidy::driver
