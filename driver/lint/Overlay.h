// Lets a run see other text in some files than the disk has.

#pragma once

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace cudatidy::lint {

/// The bytes of files by their real paths, which need not exist.
using Overlay = std::map<std::string, std::string>;

/// \p Replaced must outlive the result.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
diskWith(const Overlay &Replaced);

} // namespace cudatidy::lint
