// The options for a file: our defaults, then `.clang-tidy`, then the command
// line.

#pragma once

#include "checks/Severity.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

namespace cudatidy::lint {

/// The value of `--checks`.
llvm::StringRef givenChecks();

/// The value of `--min-severity`, or the lowest.
Severity givenMinSeverity();

/// Empty if \p Options name none, or name it wrongly.
std::optional<Severity>
minSeverityOf(const clang::tidy::ClangTidyOptions &Options);

enum class CheckSet {
  Asked,
  /// Also the checks that the configuration turns on and `--checks` turns off.
  Full
};

/// Fails if a `.clang-tidy` that applies is broken, since going on without it
/// would run other checks than the user chose.
llvm::Expected<clang::tidy::ClangTidyOptions>
optionsFor(llvm::StringRef File, CheckSet Wanted = CheckSet::Asked);

} // namespace cudatidy::lint
