// The steps from jobs to an exit status.

#include "driver/Session.h"
#include "driver/FixSession.h"
#include "driver/RunScope.h"
#include "driver/Shards.h"
#include "driver/Wants.h"
#include "driver/baseline/BaselineFile.h"
#include "driver/baseline/Since.h"
#include "driver/lint/Dumping.h"
#include "driver/lint/Interruption.h"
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

  Expected<ExitStatus> lint(project::Project &Code, project::Plan Work);
  Expected<ExitStatus> merge();

private:
  Error openBaselines();
  Error learnFormerFindings(baseline::Since &Branch, const Report &Now,
                            const project::FileSet &Named,
                            const link::Surroundings &Around);
  void narrow(project::Plan &Work, baseline::Since *Branch,
              link::Surroundings &Around);
  Expected<ExitStatus> finish(Report Found, RunScope Scope);
  Error writeBaseline(const Report &Found, RunScope &Scope);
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

Error Session::learnFormerFindings(baseline::Since &Branch, const Report &Now,
                                   const project::FileSet &Named,
                                   const link::Surroundings &Around) {
  auto Analyse = [&](ArrayRef<Job> Jobs, Workspace &Former) {
    return ResultPool(Former, Around, !Asked.Quiet).report({Jobs, Named});
  };
  return Branch.baselineFor(Now, Files, Analyse).moveInto(Known.emplace_back());
}

/// Keeps of \p Work what `--since` and `--shard` choose.
void Session::narrow(project::Plan &Work, baseline::Since *Branch,
                     link::Surroundings &Around) {
  if (Branch) {
    Work.Jobs = Branch->affectedJobs();
    for (auto Each = Work.Unplanned.begin(); Each != Work.Unplanned.end();)
      Each = Branch->isChanged(Each->first) ? std::next(Each)
                                            : Work.Unplanned.erase(Each);
  }
  for (const Job &Each : Work.Jobs) {
    Around.Checked.insert(Each.File);
    if (Branch ? Branch->isChanged(Each.File) : Work.Named.count(Each.File))
      Around.Changed.insert(Each.File);
  }
  Work.Jobs = jobsOfShard(std::move(Work.Jobs), Asked.Part, Files);
  // Only a merge can tell whether another shard includes these files.
  if (Asked.Part.Count > 1 && Asked.Output != Format::Json)
    Work.Unplanned.clear();
}

Expected<ExitStatus> Session::lint(project::Project &Code, project::Plan Work) {
  if (Error Failed = openBaselines())
    return Failed;
  std::optional<baseline::Since> Branch;
  if (!Asked.Since.empty()) {
    auto Changed = baseline::changesSince(Asked.Since, Files.root());
    if (!Changed)
      return Changed.takeError();
    Branch.emplace(std::move(*Changed), std::move(Work.Jobs));
  }
  link::Surroundings Around{Code};
  narrow(Work, Branch ? &*Branch : nullptr, Around);
  ResultPool Results(Files, Around, !Asked.Quiet);
  const lint::InterruptionGuard Guard;
  Report Found;
  if (Error Failed = Results.report(Work).moveInto(Found))
    return Failed;
  if (lint::isDumping() && Found.isComplete() && !lint::isInterrupted())
    return Clean;
  if (Error Failed =
          Branch ? learnFormerFindings(*Branch, Found, Work.Named, Around)
                 : Error::success())
    return Failed;
  lint::InterruptionGuard::release();
  Found.IsInterrupted = lint::isInterrupted();
  if (Branch && Found.IsInterrupted && !Found.Findings.empty())
    Found.Caveats.insert("some of these findings may be older than " +
                         Asked.Since);
  baseline::putAside(Known, Files, Found);
  if (Asked.Fixes && !Found.IsInterrupted)
    if (Error Failed = FixSession(Code, Work, Results, Known, Files)
                           .run(Asked, std::move(Found), Epilogue)
                           .moveInto(Found))
      return Failed;
  explainWants(Work.Jobs, Files, Found);
  Found.MayBeEmpty = Branch || project::onlyCuda();
  return finish(std::move(Found), RunScope(Asked.Paths, Work.Jobs, Code));
}

Expected<ExitStatus> Session::merge() {
  if (Error Failed = openBaselines())
    return Failed;
  Expected<Report> All = mergeReports(Asked.Paths);
  if (!All)
    return All.takeError();
  erase_if(All->Findings, [](const Finding &Each) {
    return Each.More.Level < lint::givenMinSeverity();
  });
  baseline::putAside(Known, Files, *All);
  if (!Asked.NewBaseline.empty() && !All->KnownFindings.empty())
    return createStringError("these reports leave out known findings, which "
                             "the new baseline would lack");
  return finish(std::move(*All), RunScope());
}

Error Session::writeBaseline(const Report &Found, RunScope &Scope) {
  project::FileSet LeftOut;
  for (const Omission &Each : Found.LeftOut)
    LeftOut.insert(Files.pathOf(Each.File));
  auto WasSought = [&](const std::string &Path, StringRef Check) {
    return !LeftOut.count(Path) && Scope.covers(Path, Check);
  };
  if (Error Failed = baseline::save(Found, WasSought, Asked.NewBaseline, Files))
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
    if (!Asked.Diff && (Asked.NewBaseline.empty() || Found.IsInterrupted))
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
  case Format::Html:
    return printHtml(Found, Files, outs());
  }
}

Expected<ExitStatus> Session::finish(Report Found, RunScope Scope) {
  Found.Part = Asked.Part;
  const bool Records =
      !Asked.NewBaseline.empty() && !Found.isVoid() && !Found.IsInterrupted;
  if (Records)
    if (Error Failed = writeBaseline(Found, Scope))
      return Failed;
  print(Found);
  outs().flush();
  tellOmissions(Found, Files);
  for (const std::string &Caveat : Found.Caveats)
    tell("warning", Caveat);
  if (Asked.Statistics)
    printStatistics(Found, Files, errs());
  printSummary(Found, aside());
  aside() << Epilogue;
  printWorst(Found, Files, aside());
  if (Found.IsInterrupted)
    tell("error", "the run was interrupted, so this report is incomplete");
  if (Found.isVoid())
    tell("error", Found.LeftOut.empty()
                      ? "found no file to check; name the files or their "
                        "folder, or the build's with -p"
                      : "every file was left out; name a file to have it "
                        "analysed, and define a macro with --extra-arg=-DNAME");
  if (Records)
    return Clean;
  if (!Found.isComplete())
    return Incomplete;
  return Found.Findings.empty() ? Clean : Findings;
}

Expected<ExitStatus> lintProject(const Request &Asked, project::Project &Code,
                                 project::Plan Work) {
  const SmallVector<std::string> Units(
      map_range(Work.Jobs, [](const Job &Each) { return Each.File; }));
  return Session(Asked, rootOf(Units)).lint(Code, std::move(Work));
}

Expected<ExitStatus> mergeRuns(const Request &Asked) {
  return Session(Asked, rootOf({})).merge();
}

} // namespace cudatidy::driver
