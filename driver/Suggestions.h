// Finds what a misspelt name was meant to be.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudatidy::driver {

/// "; did you mean 'name'?" for the one of \p Known that is nearest to
/// \p Given, or \p Otherwise if none is near.
std::string suggestion(llvm::StringRef Given,
                       llvm::ArrayRef<llvm::StringRef> Known,
                       llvm::StringRef Otherwise = "");

} // namespace cudatidy::driver
