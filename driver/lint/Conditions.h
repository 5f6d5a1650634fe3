// Works out from the tokens of an `#if` which macros would make it true.

#pragma once

#include "driver/nvcc/RawTokens.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>

namespace cudatidy::lint {

/// Macros to define together, each as `NAME` or `NAME=VALUE`.
using Switches = std::vector<std::string>;

/// The ways in which defining more macros may have the preprocessor take the
/// last of \p Directives, which are those of one `#if`, `#elif`, `#else` chain.
/// A macro that \p IsDefined keeps its value. Only a parse shows if a way
/// works.
std::vector<Switches>
switchesFor(llvm::ArrayRef<llvm::ArrayRef<nvcc::RawToken>> Directives,
            llvm::function_ref<bool(llvm::StringRef)> IsDefined);

} // namespace cudatidy::lint
