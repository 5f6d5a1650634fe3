// A proof that a file is unchanged which needs no read, as in git's index.

#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include <cstdint>

namespace cudatidy::cache {

/// A hash of the file's inode, size and times. The kernel sets the change time
/// at each write, and no program can set it back. Take the stamp before reading
/// the bytes that it is to vouch for.
///
/// It is 0 if \p Path is not the file \p Seen, or if a write could still leave
/// the change time as it is: the last one was just now, or the file system
/// keeps only whole seconds.
uint64_t stampOf(const llvm::Twine &Path, llvm::sys::fs::UniqueID Seen);

} // namespace cudatidy::cache
