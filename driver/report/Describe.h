// Turns what the jobs found into a report.

#pragma once

#include "driver/lint/Result.h"
#include "driver/report/Workspace.h"

namespace cudatidy::report {

/// Adds the result of the main file at the path \p Unit to \p Out, which must
/// be normalized afterwards. A fix to a file that has changed since is dropped.
void describe(llvm::StringRef Unit, const lint::Result &Found, Workspace &Files,
              Report &Out);

} // namespace cudatidy::report
