// Carries out a request that ends in a report.

#pragma once

#include "driver/CommandLine.h"
#include "driver/project/Project.h"

namespace cudatidy::driver {

enum ExitStatus { Clean, Findings, Incomplete };

/// Does \p Work, which \p Code has planned, puts aside what is known, fixes,
/// and prints.
llvm::Expected<ExitStatus>
lintProject(const Request &Asked, project::Project &Code, project::Plan Work);

/// The same for the JSON reports of earlier runs.
llvm::Expected<ExitStatus> mergeRuns(const Request &Asked);

} // namespace cudatidy::driver
