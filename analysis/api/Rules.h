// Rules by name and type, for the functions that have no row.

#pragma once

#include "analysis/api/Function.h"

namespace cudatidy::api {

/// Fills in \p Result for a library function whose status is already set.
void applyRules(const clang::FunctionDecl *Declaration, llvm::StringRef Name,
                Function &Result);

} // namespace cudatidy::api
