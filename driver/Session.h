// Carries out a request that ends in a report.

#pragma once

#include "driver/CommandLine.h"
#include "driver/project/Jobs.h"

namespace cudatidy::driver {

enum ExitStatus { Clean, Findings, Incomplete };

/// Analyses \p Jobs, puts aside what is known, fixes, and prints.
llvm::Expected<ExitStatus> lintJobs(const Request &Asked,
                                    std::vector<project::Job> Jobs);

/// The same for the JSON reports of earlier runs.
llvm::Expected<ExitStatus> mergeRuns(const Request &Asked);

} // namespace cudatidy::driver
