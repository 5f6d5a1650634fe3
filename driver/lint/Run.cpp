// Hands the jobs to the workers and merges their results.

#include "driver/lint/Run.h"
#include "driver/cache/Bytes.h"
#include "driver/lint/Configuration.h"
#include "driver/lint/Parse.h"
#include "driver/lint/ResultFields.h"
#include "driver/lint/Workers.h"

using namespace llvm;

namespace cudatidy::lint {

Expected<Run> runJobs(ArrayRef<project::Job> Jobs, Progress Report) {
  std::vector<clang::tidy::ClangTidyOptions> Options(Jobs.size());
  for (auto [Job, Chosen] : zip(Jobs, Options))
    if (Error Failed = optionsFor(Job.File).moveInto(Chosen))
      return Failed;
  Run All;
  All.OfJob.resize(Jobs.size());
  Workers Pool;
  size_t Ended = 0;
  for (size_t I = 0; I < Jobs.size(); ++I)
    Pool.start(
        [&] { return cache::toBytes(analyse(Jobs[I], Options[I])); },
        [&, I](Expected<std::string> Bytes) {
          if (Bytes)
            All.OfJob[I] = *cache::fromBytes<Result>(*Bytes);
          else
            All.OfJob[I].Failures.push_back(
                {Jobs[I].File, {Jobs[I].File}, toString(Bytes.takeError())});
          if (Report)
            Report(Jobs[I], ++Ended);
        });
  Pool.finish();
  for (const Result &One : All.OfJob)
    All.Merged.append(One);
  All.Merged.normalize();
  return All;
}

} // namespace cudatidy::lint
