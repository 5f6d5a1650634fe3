// Holds what the jobs read against what was asked for.

#include "driver/Coverage.h"
#include "driver/project/Ignore.h"

using namespace llvm;
using cudatidy::project::Job;
using cudatidy::project::Plan;

namespace cudatidy::driver {

static bool isFiltered(const lint::Source &Read, const Plan &Work) {
  return Read.IsFiltered && !Work.Named.count(Read.File);
}

void dropUnwanted(lint::Result &Found, const Job &Job, const Plan &Work) {
  erase_if(Found.Findings, [&](const lint::Finding &Each) {
    // As in clang-tidy, a finding counts for each file that its story touches.
    auto Touches = [&](function_ref<bool(const std::string &)> Holds) {
      return Holds(Each.Warning.At.File) ||
             any_of(Each.Notes, [&](const lint::Message &Note) {
               return Holds(Note.At.File);
             });
    };
    const std::string &File = Each.Warning.At.File;
    if (!File.empty() && !Touches([&](const std::string &Touched) {
          const lint::Source *Read = Found.sourceOf(Touched);
          return Read && !isFiltered(*Read, Work);
        }))
      return true;
    if (!Job.OnBehalfOf.empty())
      return !Touches([&](const std::string &Touched) {
        return is_contained(Job.OnBehalfOf, Touched);
      });
    return !Work.Named.count(File) && !is_contained(Job.Covers, File) &&
           (project::isExcluded(File) || project::isIgnored(File, Job.File));
  });
}

/// Why a job that read a file did not check it, or "".
static std::string obstacleIn(const lint::Source &Read, const Plan &Work) {
  if (!Read.Guard.empty())
    return "came to nothing because of '" + Read.Guard + "'";
  return isFiltered(Read, Work) ? "hidden by the header filter" : "";
}

void describeCoverage(const Plan &Work, ArrayRef<lint::Result> Results,
                      const report::Workspace &Files, report::Report &Out) {
  project::FileSet Asked, Covered, Unfinished;
  std::map<std::string, std::string> Obstacles, Attempts;
  for (const auto [Job, Found] : zip(Work.Jobs, Results)) {
    // A failure is reported as that, and stands for the files behind it.
    if (Found.IsUnfinished) {
      Unfinished.insert(Job.File);
      Unfinished.insert(Job.Covers.begin(), Job.Covers.end());
    } else if (Found.Failures.empty()) {
      Asked.insert(Job.Covers.begin(), Job.Covers.end());
      if (Job.OnBehalfOf.empty())
        Asked.insert(Job.File);
    }
    for (const lint::Source &Read : Found.Sources) {
      if (std::string Obstacle = obstacleIn(Read, Work); !Obstacle.empty())
        Obstacles.try_emplace(Read.File, std::move(Obstacle));
      else if (Job.OnBehalfOf.empty() ||
               is_contained(Job.OnBehalfOf, Read.File))
        Covered.insert(Read.File);
    }
    for (const auto &[File, Outcome] : Found.FailedAttempts)
      Attempts.try_emplace(File, "; " + Outcome);
    for (const auto &[File, Flags] : Found.SwitchedOn)
      Out.SwitchedOn[Flags].insert(Files.nameOf(File));
  }
  for (const std::string &File : Covered)
    Out.Covered.insert(Files.nameOf(File));

  auto LeaveOut = [&](const std::string &File, StringRef Otherwise) {
    const std::string &Obstacle = Obstacles[File];
    Out.LeftOut.push_back(
        {Files.nameOf(File),
         (Obstacle.empty() ? Otherwise.str() : Obstacle) + Attempts[File],
         Work.Required.count(File) > 0});
  };
  for (const std::string &File : Unfinished)
    Out.LeftOut.push_back(
        {Files.nameOf(File), "the run was interrupted", /*IsError=*/true});
  for (const std::string &File : Asked)
    if (!Covered.count(File))
      LeaveOut(File, "included only under a false #if or as a system header");
  nvcc::Inference Infer;
  for (const auto &[File, Reason] : Work.Unplanned)
    if (!Covered.count(File) && Infer.holdsCuda(File))
      LeaveOut(File, Reason);
}

} // namespace cudatidy::driver
