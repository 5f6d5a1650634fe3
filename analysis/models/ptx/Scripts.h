// The library functions that are best described by the PTX which they stand
// for, such as the members of `cuda::barrier`.

#pragma once

#include "analysis/LLVM.h"

namespace cudatidy::ptx {

/// In a script, `%0` is the result. `%1` and so on are the object and the
/// arguments, less those that are mere tags. Two registers are set beforehand.
constexpr llvm::StringLiteral LastArgument = "last", TemplateNumber = "number";

/// What tells the functions of one name apart.
struct Signature {
  /// The class, or else the innermost namespace that is not inline, or "".
  StringRef Scope;
  StringRef Name;
  /// One of its parameters is a pointer to an mbarrier's word.
  bool TakesBarrier;
};

/// The index of the function's script, if it has one.
std::optional<unsigned> findScript(const Signature &Of);
StringRef scriptAt(unsigned Index);

} // namespace cudatidy::ptx
