// Picks from gcc's and Clang's arguments those that shape the parse.

#pragma once

#include "driver/nvcc/NvccArguments.h"

namespace cudatidy::nvcc {

struct HostArguments {
  /// Safe to give to Clang: none writes a file, runs a program or loads one.
  /// Paths are absolute.
  Arguments Kept;
  Arguments Warnings;
  Arguments IncludeFolders;
  Arguments Architectures;
  std::string Language; ///< The value of `-x`.
  std::string Standard; ///< The value of `-std`, if Clang knows it.
  std::string ToolkitRoot;
  bool Optimizes = false;
  bool Relocatable = false;
  bool HostSide = true;
  bool DeviceSide = true;
};

HostArguments readHostArguments(llvm::ArrayRef<std::string> Args,
                                llvm::StringRef Directory);

/// \p Path as seen from \p Directory.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory);

} // namespace cudatidy::nvcc
