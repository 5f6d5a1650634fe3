// What a project lacks for a true parse: a header that its build generates, or
// a macro that only some of its builds define.

#pragma once

#include "driver/project/Job.h"
#include "driver/report/Workspace.h"

namespace cudatidy::driver {

/// Warns of each generated header for which an installed one has stood in, and
/// makes the advice on a missing header or macro as exact as the tree allows.
void explainWants(llvm::ArrayRef<project::Job> Jobs,
                  const report::Workspace &Files, report::Report &Found);

} // namespace cudatidy::driver
