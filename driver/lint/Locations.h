// Turns Clang's locations into the places of a result.

#pragma once

#include "driver/lint/Result.h"
#include "clang/Basic/SourceManager.h"

namespace cudatidy::lint {

/// The real path of the file \p Name. It is asked of the parse's file system,
/// so that the cache notices when a link leads elsewhere.
std::string realPathOf(llvm::StringRef Name,
                       const clang::SourceManager &Sources);

/// The place in a file of \p Loc. `#line` does not move it.
Location locationOf(clang::SourceLocation Loc,
                    const clang::SourceManager &Sources);

/// A new id for the file \p Name, or an invalid one. Looking for an id that it
/// has already would load the entries of all precompiled headers.
clang::FileID open(llvm::StringRef Name, clang::SourceManager &Sources);

} // namespace cudatidy::lint
