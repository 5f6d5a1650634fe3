// Runs the jobs that need it, and describes all results.

#include "driver/ResultPool.h"
#include "driver/Coverage.h"
#include "driver/report/Describe.h"
#include "driver/report/Summary.h"

using namespace llvm;
using cudatidy::lint::CheckSet;
using cudatidy::project::Job;

namespace cudatidy::driver {

/// A hash of the text that stands in for the files which \p Found rests on.
uint64_t ResultPool::editsIn(const lint::Result &Found) {
  hash_code Hash = 0;
  for (const std::string &File : make_first_range(Files.overlay()))
    if (Found.IsLinked || Found.sourceOf(File))
      Hash = hash_combine(Hash, File, Files.text(Files.nameOf(File)).hash());
  return Hash;
}

std::vector<ResultPool::Version> &ResultPool::versionsOf(const Job &Job,
                                                         CheckSet Checks) {
  std::vector<std::string> Key = {Job.How.Command.Directory};
  if (Checks == CheckSet::Full && !lint::givenChecks().empty())
    Key.emplace_back("full");
  for (const auto *Part :
       {&Job.How.Command.CommandLine, &Job.OnBehalfOf, &Job.Covers}) {
    append_range(Key, *Part);
    Key.emplace_back();
  }
  return ByJob[Key];
}

Expected<std::vector<lint::Result>> ResultPool::resultsOf(ArrayRef<Job> Jobs,
                                                          CheckSet Checks) {
  std::vector<lint::Result> Results(Jobs.size());
  std::vector<Job> Due;
  std::vector<lint::Result *> Slots;
  for (auto [Job, Found] : zip(Jobs, Results)) {
    const std::vector<Version> &Known = versionsOf(Job, Checks);
    const auto Current = find_if(Known, [&](const Version &Each) {
      return Each.EditsSeen == editsIn(Each.Found);
    });
    if (Current != Known.end()) {
      Found = Current->Found;
      continue;
    }
    Due.push_back(Job);
    Slots.push_back(&Found);
  }

  report::Progress Line(Due.size());
  auto Update = [&](const project::Job &Job, size_t Ended) {
    if (ShowProgress)
      Line.update(Ended, Job.File);
  };
  Expected<std::vector<lint::Result>> Done =
      lint::runJobs(Due, Checks, Files.overlay(), Around, Update);
  if (!Done)
    return Done.takeError();
  for (auto [Job, Slot, Found] : zip(Due, Slots, *Done)) {
    std::vector<Version> &Known = versionsOf(Job, Checks);
    // A job that crashed cannot say what it read.
    if (Found.Sources.empty() && !Known.empty())
      Found.Sources = Known.back().Found.Sources;
    Known.push_back({Found, editsIn(Found)});
    *Slot = std::move(Found);
  }
  return Results;
}

Expected<report::Report> ResultPool::report(const project::Plan &Work) {
  auto Results = resultsOf(Work.Jobs, CheckSet::Asked);
  if (!Results)
    return Results.takeError();
  report::Report All;
  for (auto [Job, Found] : zip(Work.Jobs, *Results)) {
    dropUnwanted(Found, Job, Work);
    report::describe(Job.File, Found, Files, All);
  }
  describeCoverage(Work, *Results, Files, All);
  All.normalize();
  return All;
}

Expected<report::Report> ResultPool::fullReport(ArrayRef<Job> Jobs) {
  auto Results = resultsOf(Jobs, CheckSet::Full);
  if (!Results)
    return Results.takeError();
  report::Report All;
  for (const auto [Job, Found] : zip(Jobs, *Results))
    report::describe(Job.File, Found, Files, All);
  All.normalize();
  return All;
}

bool ResultPool::hasRead(const Job &Job, const project::FileSet &Paths) {
  const std::vector<Version> &Known = versionsOf(Job, CheckSet::Asked);
  return !Known.empty() && any_of(Paths, [&](const std::string &Path) {
    return Known.front().Found.sourceOf(Path);
  });
}

} // namespace cudatidy::driver
