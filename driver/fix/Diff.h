// Shows the changes to a file as a unified diff, which `patch -p1` and
// `git apply` take.

#pragma once

#include "driver/fix/Edits.h"

namespace cudatidy::fix {

/// The file's bytes are written as they are, unless \p Out is a terminal.
void printDiff(llvm::StringRef Name, const Change &Changed,
               llvm::raw_ostream &Out);

} // namespace cudatidy::fix
