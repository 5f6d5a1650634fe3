// Where the running program finds the files that come with it.

#pragma once

#include <string>

namespace cudatidy::nvcc {

/// The running program's real path.
const std::string &programPath();

/// The headers that declare nvcc's dialect.
std::string dialectFolder();

/// Clang's own headers.
std::string resourceFolder();

/// Where the set-up script links a toolkit that it installed.
std::string bundledToolkit();

/// The clang that owns resourceFolder(). Clang looks for the C++ library from
/// there, which matters in a conda environment.
std::string clangPath();

} // namespace cudatidy::nvcc
