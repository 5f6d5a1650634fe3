// Runs the jobs.

#pragma once

#include "driver/link/Catalog.h"
#include "driver/lint/Configuration.h"
#include "driver/lint/Overlay.h"
#include "driver/lint/Result.h"
#include "driver/project/Job.h"

namespace cudatidy::lint {

/// Called as each job ends, with the number that have ended.
using Progress = llvm::function_ref<void(const project::Job &, size_t Ended)>;

/// Gives one result for each job. Forks, so no other thread may be running.
/// Fails only if nothing can be run, as with a broken configuration. May be
/// called again after files changed.
llvm::Expected<std::vector<Result>> runJobs(llvm::ArrayRef<project::Job> Jobs,
                                            CheckSet Checks,
                                            const Overlay &Replaced,
                                            const link::Surroundings &Around,
                                            Progress Report);

} // namespace cudatidy::lint
