// The GPU architectures of a command, and the macros that tell them apart.

#pragma once

#include "driver/nvcc/NvccArguments.h"

namespace cudatidy::nvcc {

/// The architecture for a command that names none, or only `native` or `all`.
inline constexpr llvm::StringLiteral DefaultArchitecture = "sm_90";

/// The nearest to each of \p Named that can be parsed for, newest first.
Arguments architecturesFor(llvm::ArrayRef<std::string> Named);

/// The value of `__CUDA_ARCH__`, such as 900 for "sm_90a".
unsigned versionOf(llvm::StringRef Architecture);

/// What Clang calls \p Architecture. It knows no families, such as "sm_100f".
llvm::StringRef clangNameOf(llvm::StringRef Architecture);

/// The macros, as `NAME=VALUE`, that nvcc has for \p Architecture since CUDA
/// 12.9, and Clang lacks.
Arguments specificMacrosOf(llvm::StringRef Architecture);

} // namespace cudatidy::nvcc
