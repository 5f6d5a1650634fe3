// Reads the flags that a plain `cmake` would give to a CUDA build.

#pragma once

#include "driver/nvcc/BuildFlags.h"

namespace cudatidy::nvcc {

/// Reads each `CMakeLists.txt` from \p Root down to \p Folder, and what it
/// includes. The flags of all their targets count.
void readCMakeLists(llvm::StringRef Folder, llvm::StringRef Root,
                    BuildFlags &Out);

} // namespace cudatidy::nvcc
