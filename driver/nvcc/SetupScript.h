// Reads the extensions that a Python script builds with PyTorch's
// `cpp_extension`. Only literals count. Nothing in the script is run.

#pragma once

#include "driver/nvcc/NvccArguments.h"

namespace cudatidy::nvcc {

/// One call of `CUDAExtension`, `CppExtension` or `load`.
struct Extension {
  /// Whether one of its sources may be \p File.
  bool compiles(llvm::StringRef File) const;

  /// Paths or patterns, each the end of a file's path.
  Arguments Sources;
  /// Absolute, and only those that exist.
  Arguments IncludeFolders;
  /// `-D` and `-U` arguments for the C++ compiler, and for nvcc.
  Arguments HostMacros, CudaMacros;
  /// The newest C++ that it asks for, such as 17, or 0.
  unsigned Standard = 0;
};

std::vector<Extension> extensionsIn(llvm::StringRef Script);

} // namespace cudatidy::nvcc
