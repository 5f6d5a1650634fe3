// Moves a release out of the loop that repeats it.

#pragma once

#include "analysis/ir/Site.h"
#include "checks/fixes/Edits.h"

namespace cudatidy {

/// Empty unless \p Release is a plain statement of the body of \p Loop.
SmallVector<FixItHint, 2> moveAfterLoop(const ir::Site &Release,
                                        const Stmt *Loop, const Program &Code);

/// Whether the move leaves a run with one round, or with none, as it was. Code
/// may have made up for a round that never came:
///   for (int i = 0; i < n; ++i) { use(d); cudaFree(d); }
///   if (n == 0) cudaFree(d);
bool isSafeAfterLoop(const ir::Site &Release, const Stmt *Loop,
                     const Program &Code);

} // namespace cudatidy
