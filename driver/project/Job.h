// One file to parse, with one command.

#pragma once

#include "driver/nvcc/Translate.h"

namespace cudatidy::project {

struct Job {
  /// The main file's real path. A file that a build compiles in several ways
  /// has several jobs.
  std::string File;
  clang::tooling::CompileCommand Original;
  nvcc::Translation How;

  /// If not empty, File is parsed only for the sake of these included files.
  std::vector<std::string> OnBehalfOf;

  /// The included files that were asked for and that this job answers for. If
  /// its parse does not show one of them, another way is tried.
  std::vector<std::string> Covers;

  /// No database gave the command, so it may lack a macro.
  bool IsInferred = false;
};

} // namespace cudatidy::project
