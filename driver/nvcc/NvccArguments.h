// Rewrites nvcc's arguments in the spelling that gcc and Clang share.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudatidy::nvcc {

using Arguments = std::vector<std::string>;

/// Splits at the separators that are neither escaped nor inside double quotes.
Arguments splitList(llvm::StringRef List, char Separator = ',');

/// Replaces each `--options-file` and `@file` by the arguments in the file.
/// Relative names start at \p Directory, in nested files too.
llvm::Expected<Arguments> expandOptionsFiles(llvm::ArrayRef<std::string> Args,
                                             llvm::StringRef Directory);

/// What nvcc does not know is passed on, as nvcc would to its host compiler.
Arguments respell(llvm::ArrayRef<std::string> NvccArgs);

} // namespace cudatidy::nvcc
