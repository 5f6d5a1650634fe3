// Names the parts of the C++ library that the host engine has a model of.

#pragma once

#include "analysis/models/StandardOps.h"
#include "clang/AST/DeclCXX.h"

namespace cudatidy::models {

Class classOf(clang::QualType Type);

/// A template argument of such a class, or a null type.
clang::QualType typeArgument(clang::QualType Type, unsigned Index);

/// Whether \p Type is the standard deleter or the standard allocator.
bool isDefaultPolicy(clang::QualType Type);

/// The length of a `std::array`.
std::optional<int64_t> lengthOf(clang::QualType Array);

Model modelOf(const clang::FunctionDecl *Function);

/// What a system function may do with the pointers that it is given.
bool keepsNoPointer(const clang::FunctionDecl *Function);

/// Whether it is an algorithm of the C++ library, which touches its range on
/// the host.
bool isHostAlgorithm(const clang::FunctionDecl *Function);

/// Whether a system function may wait for the device and throw on an error, as
/// Thrust's algorithms and containers do.
bool mayWaitForDevice(const clang::FunctionDecl *Function);

/// Whether a system function is of the C or the C++ library, or of a C library
/// like them, and so makes no call of CUDA itself.
bool isStandard(const clang::FunctionDecl *Function);

/// Whether an object of \p Type may hold code of the user's.
bool isCallable(clang::QualType Type);

/// Whether it is the body of a GoogleTest test, which fails if it throws.
bool isTest(const clang::FunctionDecl *Function);

/// Whether it writes to a standard stream.
bool isStreamOutput(const clang::FunctionDecl *Function);

/// How a library's function rounds its first argument by its second.
enum class RoundsUp : uint8_t {
  No,
  Quotient,         ///< `(a + b - 1) / b`
  PositiveQuotient, ///< `(a - 1) / b + 1`
  Multiple,         ///< `(a + b - 1) / b * b`
};
RoundsUp roundingOf(const clang::FunctionDecl *Function);

} // namespace cudatidy::models
