// Which files the user wants left alone, through git and `--exclude`.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudatidy::project {

/// Whether git ignores \p Path or a folder above it, or outside a repository
/// whether a `.gitignore` names one. Folders that also hold \p Wanted do not
/// count, since the user asked for that.
bool isIgnored(llvm::StringRef Path, llvm::StringRef Wanted,
               bool IsFolder = false);

/// Whether an `--exclude` names \p Path or a folder above it.
bool isExcluded(llvm::StringRef Path, bool IsFolder = false);

} // namespace cudatidy::project
