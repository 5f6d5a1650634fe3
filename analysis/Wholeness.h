// Notices code that is in a function's text but not in its syntax tree.

#pragma once

#include "clang/AST/Decl.h"

namespace cudatidy {

/// Whether a compile error or a test of `__CUDA_ARCH__` may have removed some
/// of \p Definition.
bool hidesCode(const clang::FunctionDecl *Definition);

} // namespace cudatidy
