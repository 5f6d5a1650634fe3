// Precompiles the headers of one layer.

#pragma once

#include "driver/lint/Layer.h"

namespace cudatidy::lint {

struct Recipe {
  std::vector<std::string> Headers;
  Part Whose = Part::System;
  /// Includes within the headers that a layer below has carried out.
  std::vector<LeadingInclude> Done;
};

struct WrittenLayer {
  Layer Described; ///< Without its Path.
  /// Empty if the headers do not compile by themselves.
  llvm::SmallVector<char, 0> Bytes;
};

/// \p Name is for the source that includes the headers, which is never written.
WrittenLayer writeLayer(const Recipe &Wanted,
                        clang::CompilerInvocation Invocation,
                        llvm::StringRef Name);

/// The declarations outside system headers that \p AST has parsed itself.
std::vector<clang::Decl *> usersTopLevel(const clang::ASTContext &AST);

} // namespace cudatidy::lint
