// Rewrites the few spellings that nvcc's parser takes and Clang's does not.
// The text keeps its length, so every line, column and fix stays right.

#pragma once

#include "llvm/Support/VirtualFileSystem.h"

namespace cudatidy::nvcc {

/// \p Text as Clang can read it, or nothing if it needs no change.
std::optional<std::string> respellSource(llvm::StringRef Text);

/// Shows the sources of \p Base respelled.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
respellingFileSystem(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base);

} // namespace cudatidy::nvcc
