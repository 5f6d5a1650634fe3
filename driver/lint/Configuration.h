// The options for a file: our defaults, then `.clang-tidy`, then the command
// line.

#pragma once

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

namespace cudatidy::lint {

/// The value of `--checks`.
llvm::StringRef givenChecks();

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
