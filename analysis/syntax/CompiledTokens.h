// The tokens of a function's body that the parser was given.

#pragma once

#include "analysis/LLVM.h"
#include "clang/AST/Decl.h"
#include "clang/Lex/Token.h"

namespace cudatidy {

/// Passes over preprocessor lines, and over the conditional groups that were
/// left out. Those are the ones of which the syntax tree has nothing:
///
///   #ifdef VERBOSE
///     printf("allocating\n");
///   #endif
class CompiledTokens {
public:
  /// \p Pattern is a function as written, with a body.
  explicit CompiledTokens(const clang::FunctionDecl *Pattern);

  /// The token that follows the one at \p Loc, which is a place in a file.
  std::optional<clang::Token> after(SourceLocation Loc) const;

private:
  /// In the order of the text.
  std::vector<clang::Token> Kept;
};

} // namespace cudatidy
