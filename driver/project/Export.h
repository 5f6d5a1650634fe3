// Writes the translated commands as a database for stock clang-tidy and clangd.

#pragma once

#include "driver/project/Job.h"
#include "llvm/Support/Error.h"

namespace cudatidy::project {

/// Whether `--export-db` was given.
bool exportRequested();

llvm::Error exportDatabase(llvm::ArrayRef<Job> Jobs);

} // namespace cudatidy::project
