// Says whether what a pointer points to is the same kind of memory in every
// build and in every instance of a template. The engines see only one of each:
//
//   if constexpr (Pinned) cudaMallocHost(&p, n); else cudaMalloc(&p, n);
//   cudaFree(p);

#pragma once

#include "analysis/syntax/Program.h"

namespace cudatidy {

/// Whether each pointer in \p E is a variable of \p Within that one allocator,
/// called there by its own name, gives its only value.
bool hasFixedOrigin(const Expr *E, const FunctionDecl *Within,
                    const Program &Code);

/// Whether \p Call names its function itself, and not through a macro or a
/// template's parameter.
bool isCalledByName(const CallExpr *Call, const ASTContext &Context);

} // namespace cudatidy
