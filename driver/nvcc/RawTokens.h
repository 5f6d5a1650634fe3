// Splits text into tokens with no preprocessor.

#pragma once

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace cudatidy::nvcc {

struct RawToken {
  clang::tok::TokenKind Kind;
  llvm::StringRef Text; ///< Points into the text that was split.
  bool StartsLine;
};

/// Comments are left out. \p Text must be followed by a null byte.
std::vector<RawToken> rawTokens(llvm::StringRef Text);

} // namespace cudatidy::nvcc
