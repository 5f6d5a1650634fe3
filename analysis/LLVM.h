// The few names from LLVM and Clang that the IR and the engines use. None of
// them leads to the syntax tree.

#pragma once

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace cudatidy {

/// A file and an offset, as one number.
using clang::SourceLocation;
using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;
using llvm::isa_and_nonnull;
using llvm::raw_ostream;
using llvm::SmallVector;
using llvm::SmallVectorImpl;
using llvm::StringRef;

} // namespace cudatidy

// `assert` would also turn on checks in LLVM's headers, which must stay as they
// were when its libraries were built.
#ifdef CUDA_TIDY_ASSERTIONS
#define CUDA_TIDY_ASSERT(Condition)                                            \
  ((Condition)                                                                 \
       ? void()                                                                \
       : llvm::llvm_unreachable_internal(#Condition, __FILE__, __LINE__))
#else
// The tests are built with assertions, so this form must accept all that the
// other does. `sizeof` would reject a lambda.
#define CUDA_TIDY_ASSERT(Condition) void(false && (Condition))
#endif
