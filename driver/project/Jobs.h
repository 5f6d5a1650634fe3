// Finds the work: which files to parse, and with which commands.

#pragma once

#include "driver/nvcc/Translate.h"
#include "llvm/Support/Error.h"

namespace cudatidy::project {

struct Job {
  /// The main file's real path. A file that a build compiles in several ways
  /// has several jobs.
  std::string File;
  clang::tooling::CompileCommand Original;
  nvcc::Translation How;

  /// If not empty, File is parsed only for the sake of these included files.
  std::vector<std::string> OnBehalfOf;
};

/// The jobs for \p Paths, or with none for the project around the current
/// folder, sorted by file. \p Flags are the arguments after `--`.
llvm::Expected<std::vector<Job>>
findJobs(llvm::ArrayRef<std::string> Paths,
         const std::optional<std::vector<std::string>> &Flags);

} // namespace cudatidy::project
