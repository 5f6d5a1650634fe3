// The checks, as clang-tidy and the command see them.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang::tidy {
class ClangTidyCheckFactories;
} // namespace clang::tidy

namespace cudatidy {

void registerChecks(clang::tidy::ClangTidyCheckFactories &Factories);

/// Every check's name, in the order of Checks.def.
llvm::ArrayRef<llvm::StringLiteral> checkNames();

} // namespace cudatidy
