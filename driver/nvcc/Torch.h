// Finds an installed PyTorch by looking at folders. No Python is run.

#pragma once

#include "driver/nvcc/NvccArguments.h"
#include <optional>

namespace cudatidy::nvcc {

/// Defined on the command line of a file that needs PyTorch, if none was found.
inline constexpr llvm::StringLiteral LacksTorchMacro = "__CUDA_TIDY_NO_TORCH__";

inline constexpr llvm::StringLiteral LacksTorch =
    "PyTorch's headers were not found; activate the environment that has "
    "PyTorch, or install it (the build for the CPU will do), or set LIBTORCH "
    "to "
    "libtorch's folder";

struct Torch {
  /// Its own two first, then those of pybind11 and of Python, if there are any.
  Arguments IncludeFolders;
  /// The oldest C++ that its headers accept, such as 17.
  unsigned Standard;
};

/// Whether \p Name, as it stands in an `#include`, is one of PyTorch's.
bool isTorchHeader(llvm::StringRef Name);

/// Whether \p Folder is an include folder of an installed PyTorch.
bool isTorchFolder(llvm::StringRef Folder);

/// The PyTorch with which the code in \p Folder would be built.
std::optional<Torch> findTorch(llvm::StringRef Folder);

} // namespace cudatidy::nvcc
