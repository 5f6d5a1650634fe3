// Reads the flags that a plain `make` would give to a CUDA build.

#pragma once

#include "driver/nvcc/BuildFlags.h"

namespace cudatidy::nvcc {

/// A value for a variable that picks one of several files to include:
///   include builds/make.$(TYPE)
struct Choice {
  std::string Variable, Value;
};

/// Reads the nearest makefile from \p Folder up to \p Root, and what it
/// includes. \p Chosen may be empty. Gives the choices that there are.
std::vector<Choice> readMakefile(llvm::StringRef Folder, llvm::StringRef Root,
                                 const Choice &Chosen, BuildFlags &Out);

} // namespace cudatidy::nvcc
