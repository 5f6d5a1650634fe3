// Divides a run among machines, and puts their reports together again.

#pragma once

#include "driver/project/Job.h"
#include "driver/report/Workspace.h"

namespace cudatidy::driver {

/// The jobs of \p Part. The parts differ by at most one file, and are the same
/// in every checkout.
std::vector<project::Job> jobsOfShard(std::vector<project::Job> All,
                                      report::Shard Part,
                                      const report::Workspace &Files);

llvm::Expected<report::Report> mergeReports(llvm::ArrayRef<std::string> Paths);

} // namespace cudatidy::driver
