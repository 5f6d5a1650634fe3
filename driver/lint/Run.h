// Runs the jobs.

#pragma once

#include "driver/lint/Overlay.h"
#include "driver/lint/Result.h"
#include "driver/project/Jobs.h"

namespace cudatidy::lint {

struct Run {
  /// One result for each job, in the jobs' order.
  std::vector<Result> OfJob;

  /// How many jobs the cache answered.
  size_t Cached = 0;
};

/// Called as each job ends, with the number that have ended.
using Progress = llvm::function_ref<void(const project::Job &, size_t Ended)>;

/// Forks, so no other thread may be running. Fails only if nothing can be run,
/// as with a broken configuration. May be called again after files changed.
llvm::Expected<Run> runJobs(llvm::ArrayRef<project::Job> Jobs,
                            Progress Report = nullptr,
                            const Overlay &Replaced = {});

} // namespace cudatidy::lint
