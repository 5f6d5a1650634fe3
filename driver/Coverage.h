// Which findings the user asked about, and which files a run did not look at.

#pragma once

#include "driver/lint/Result.h"
#include "driver/project/Planner.h"
#include "driver/report/Workspace.h"

namespace cudatidy::driver {

/// Drops the findings of \p Job that lie in code which \p Work does not ask
/// about, or which is excluded, ignored or hidden by the header filter.
void dropUnwanted(lint::Result &Found, const project::Job &Job,
                  const project::Plan &Work);

/// Records in \p Out which files \p Results cover, and which of those that
/// \p Work asks for they leave out. There is one result for each job.
void describeCoverage(const project::Plan &Work,
                      llvm::ArrayRef<lint::Result> Results,
                      const report::Workspace &Files, report::Report &Out);

} // namespace cudatidy::driver
