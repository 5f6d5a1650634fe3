// Runs git, with no shell.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cudatidy::project {

/// What git prints when run in \p Folder, or as the error the first line of its
/// complaint. If \p Folder is the top of a repository, git works on that one,
/// whichever the environment names.
llvm::Expected<std::string> git(llvm::StringRef Folder,
                                llvm::ArrayRef<llvm::StringRef> Words);

} // namespace cudatidy::project
