// Tells the CUDA Toolkit's code from the user's.

#pragma once

#include "clang/AST/ASTContext.h"

namespace cudatidy::api {

/// The folders from which this translation unit took the toolkit's headers.
std::vector<std::string> toolkitFolders(clang::ASTContext &Context);

/// The namespace at file level that holds \p Declaration, or "".
llvm::StringRef outermostNamespace(const clang::Decl *Declaration);

/// Whether \p Declaration belongs to CUB, Thrust or libcu++, of which projects
/// often keep a copy.
bool isTemplateLibrary(const clang::Decl *Declaration);

} // namespace cudatidy::api
