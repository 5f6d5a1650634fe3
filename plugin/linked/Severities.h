// Shows a finding's severity in the editor.

#pragma once

#include "llvm/Support/JSON.h"

namespace cudatidy {

/// The note at the real place of a finding that clangd moves to the open file.
inline constexpr char InHeaderNote[] = "the fault is here, in a header";

/// Makes \p Diagnostic, which is for the file at \p Uri, an error if it is high
/// and information if it is low.
void applySeverity(llvm::json::Object &Diagnostic, llvm::StringRef Uri);

} // namespace cudatidy
