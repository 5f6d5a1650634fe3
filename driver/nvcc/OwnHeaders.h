// The headers that Clang and the dialect bring, and nvcc does not have.

#pragma once

#include "clang/Lex/Preprocessor.h"

namespace cudatidy::nvcc {

bool isInOwnHeader(clang::SourceLocation Loc, const clang::Preprocessor &PP);

/// Hides the user's `-D` macros from these headers. Some use plain names, so
/// that `-DN=1024` would break their `template <int N>`.
void shieldOwnHeaders(clang::Preprocessor &PP);

} // namespace cudatidy::nvcc
