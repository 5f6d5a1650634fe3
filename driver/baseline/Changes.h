// Asks git what a branch has changed.

#pragma once

#include "llvm/Support/Error.h"
#include <map>

namespace cudatidy::baseline {

/// Where git keeps a file's former text.
struct Blob {
  std::string Repository;
  std::string Id;

  llvm::Expected<std::string> read() const;
};

/// The files that differ, by real path. A file that is new has no blob. One
/// that was renamed has the same under both of its paths.
using Changes = std::map<std::string, std::optional<Blob>>;

/// How the working tree around \p Folder, with its untracked files and its
/// submodules, differs from the commit at which HEAD branched off \p Revision.
llvm::Expected<Changes> changesSince(llvm::StringRef Revision,
                                     llvm::StringRef Folder);

} // namespace cudatidy::baseline
