// The types of CUDA and its libraries that mean something to the engines.

#pragma once

#include "analysis/models/Cuda.h"
#include "clang/AST/Expr.h"

namespace cudatidy::models {

/// The library whose status \p Type is.
Library statusLibrary(clang::QualType Type);

/// The same for an expression. In C an enumerator has the type `int`.
Library statusLibrary(const clang::Expr *E);

/// Such as "cuBLAS".
llvm::StringRef nameOf(Library Which);

/// The words by which code that tests this status can be known: the names of
/// its type, then that of its value for success, separated by spaces.
llvm::StringRef wordsOf(Library Which);

/// The call that reads a launch's error.
constexpr llvm::StringLiteral LastErrorCall = "cudaGetLastError()";
constexpr llvm::StringLiteral DeviceWaitCall = "cudaDeviceSynchronize()";

bool isStream(clang::QualType Type);
bool isDim3(clang::QualType Type);

/// What to call a handle of this type, such as "stream".
llvm::StringRef nounFor(clang::QualType Handle);

/// The member of a pitched pointer that holds the address, else "".
llvm::StringRef addressFieldOf(clang::QualType Type);

/// Whether a program that names \p Name asks if kernels may touch ordinary host
/// memory.
bool asksForPageableAccess(const clang::NamedDecl *Name);

/// Whether the translation unit is built with per-thread default streams.
bool hasPerThreadDefaultStream(clang::ASTContext &Context);

} // namespace cudatidy::models
