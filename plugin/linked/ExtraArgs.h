// Gives clangd the compiler flags of `.clang-tidy`, of which it would read only
// those for warnings.

#pragma once

#include "plugin/linked/Database.h"

namespace cudatidy {

/// \p Translated with the `ExtraArgsBefore` and `ExtraArgs` that hold for \p
/// File, which may be in nvcc's spelling.
CompileCommand withExtraArgs(CompileCommand Translated, llvm::StringRef File);

} // namespace cudatidy
