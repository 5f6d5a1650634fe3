// The files of the cache's folder. The command writes them, and every way in
// may read them.

#pragma once

#include "llvm/ADT/Twine.h"
#include <optional>
#include <string>

namespace cudatidy::cache {

/// The folder that is used when the user names none, or "".
std::string defaultFolder();

std::string hashOf(llvm::StringRef Bytes);

/// Empty if \p Folder is.
std::string pathOfEntry(llvm::StringRef Folder, const llvm::Twine &Key);

/// An entry's file is the hash of its bytes and then those. Gives nothing if it
/// is missing or damaged.
std::optional<std::string> readEntry(llvm::StringRef Folder,
                                     llvm::StringRef Key);

} // namespace cudatidy::cache
