// Lists and explains the checks, and holds the names that a user gives against
// those that exist.

#pragma once

#include "driver/project/Job.h"

namespace cudatidy::driver {

/// Prints the checks that are on for the file or folder \p Path.
llvm::Error listChecks(llvm::StringRef Path, llvm::raw_ostream &Out);

llvm::Error explainCheck(llvm::StringRef Name, llvm::raw_ostream &Out);

/// Fails if one of \p Globs is meant for our checks and matches none.
llvm::Error verifyGlobs(llvm::StringRef Globs);

/// Warns of unknown checks and options in the configuration of \p Jobs, which
/// may have been written for another release. Fails if it has turned all of our
/// checks off by accident.
llvm::Error verifyConfiguration(llvm::ArrayRef<project::Job> Jobs);

} // namespace cudatidy::driver
