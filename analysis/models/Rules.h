// Rules by name and type, for the functions that have no row.

#pragma once

#include "analysis/models/Function.h"

namespace cudatidy::models {

/// Fills in \p Result for a library function whose status is already set.
void applyRules(const clang::FunctionDecl *Declaration, llvm::StringRef Name,
                Function &Result);

} // namespace cudatidy::models
