// Reads the macros that a Makefile plainly gives to a CUDA build. Nothing in it
// is run or expanded.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudatidy::nvcc {

/// The `-D` and `-I` arguments from the nearest Makefile in or above \p Folder.
std::vector<std::string> makefileFlags(llvm::StringRef Folder);

} // namespace cudatidy::nvcc
