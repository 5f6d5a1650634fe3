// Finds the headers of libraries that systems install outside the compiler's
// own search path. No program is run to ask.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cudatidy::nvcc {

/// The folder in which the include \p Name leads to such a header, or "".
std::string libraryFolderFor(llvm::StringRef Name);

/// The folder of `mpi.h` that \p Compiler adds, if it is MPI's wrapper such as
/// `mpicxx`. Else "".
std::string folderOfMpiWrapper(llvm::StringRef Compiler);

bool isMpiWrapper(llvm::StringRef Compiler);

} // namespace cudatidy::nvcc
