// The types of CUDA and its libraries that mean something to the engines.

#pragma once

#include "clang/AST/Expr.h"
#include <optional>

namespace cudatidy::api {

/// A library with a status type of its own.
enum class Library : uint8_t {
  None,
  Runtime,
  Driver,
  Blas,
  Dnn,
  Fft,
  Rand,
  Solver,
  Sparse,
  Nccl,
  Nvrtc,
};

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

/// The members of a launch configuration.
enum class LaunchField : uint8_t { Grid, Block, SharedBytes, Stream };
const clang::FieldDecl *launchField(clang::QualType Config, LaunchField Which);

/// The member of a pitched pointer that holds the address, else null.
const clang::FieldDecl *addressField(clang::QualType Type);

/// Whether a program that names \p Name asks if kernels may touch ordinary host
/// memory.
bool asksForPageableAccess(const clang::NamedDecl *Name);

/// Whether the translation unit is built with per-thread default streams.
bool hasPerThreadDefaultStream(clang::ASTContext &Context);

// The values of the runtime's constants. The driver's are the same.
enum class CopyKind : uint8_t {
  HostToHost,
  HostToDevice,
  DeviceToHost,
  DeviceToDevice,
};
constexpr int64_t LegacyStream = 1, PerThreadStream = 2;
constexpr int64_t NonBlockingFlag = 1;
constexpr int64_t DevicePointerMode = 1;
constexpr int64_t MaxDynamicSharedAttribute = 8;

/// The enumerator, such as "cudaMemcpyHostToDevice".
llvm::StringRef nameOf(CopyKind Kind);

// Launch limits, which are the same on every supported device.
constexpr unsigned WarpSize = 32;
constexpr unsigned MaxThreadsPerBlock = 1024;
constexpr int64_t MaxBlock[] = {1024, 1024, 64};
constexpr int64_t MaxGrid[] = {2147483647, 65535, 65535};
constexpr int64_t MaxSharedWithoutOptIn = 49152;

} // namespace cudatidy::api
