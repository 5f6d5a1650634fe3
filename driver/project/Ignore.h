// Which files the user wants left alone, by `.gitignore` and `--exclude`.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudatidy::project {

/// Whether a `.gitignore` names \p Path or a folder above it. Folders that also
/// hold \p Wanted do not count, since the user asked for that.
bool isIgnored(llvm::StringRef Path, llvm::StringRef Wanted,
               bool IsFolder = false);

/// Whether an `--exclude` names \p Path or a folder above it.
bool isExcluded(llvm::StringRef Path, bool IsFolder = false);

} // namespace cudatidy::project
