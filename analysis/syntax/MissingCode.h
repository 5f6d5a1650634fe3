// Notices code that is in a function's text but not in its syntax tree.

#pragma once

#include "clang/AST/Decl.h"

namespace cudatidy {

/// Whether a compile error or a test of `__CUDA_ARCH__` may have removed some
/// of \p Definition.
bool hidesCode(const clang::FunctionDecl *Definition);

/// For a function that hides code: whether what is left may not even be the
/// whole program for one device. A test of the architecture leaves that whole,
/// unless it hides a barrier that is meant for another.
bool hidesDeviceCode(const clang::FunctionDecl *Definition);

} // namespace cudatidy
