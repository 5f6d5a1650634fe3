// Reads the flags that a plain `make` would give to a CUDA build.

#pragma once

#include "driver/nvcc/BuildFlags.h"

namespace cudatidy::nvcc {

/// Reads the nearest makefile from \p Folder up to \p Root, and what it
/// includes.
void readMakefile(llvm::StringRef Folder, llvm::StringRef Root,
                  BuildFlags &Out);

} // namespace cudatidy::nvcc
