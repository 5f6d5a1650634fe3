// Splits text into tokens with no preprocessor.

#pragma once

#include "clang/Basic/LangOptions.h"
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

/// The language in which rawTokens reads.
const clang::LangOptions &rawLanguage();

/// Takes one directive, or all the code up to the next one, off \p Rest.
llvm::ArrayRef<RawToken> takeStretch(llvm::ArrayRef<RawToken> &Rest);

} // namespace cudatidy::nvcc
