// Finds the CUDA Toolkit's headers.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace cudatidy::nvcc {

struct Toolkit {
  std::string Include; ///< The folder of cuda_runtime.h.
  unsigned Major = 0;
  unsigned Minor = 0;
};

/// The toolkit at \p Place, which is its root or its include folder.
std::optional<Toolkit> toolkitAt(llvm::StringRef Place);

/// The toolkit that \p Nvcc, a path or a name on PATH, belongs to.
std::optional<Toolkit> toolkitOf(llvm::StringRef Nvcc);

/// The toolkit named by the environment, or else one in a usual place.
std::optional<Toolkit> defaultToolkit();

} // namespace cudatidy::nvcc
