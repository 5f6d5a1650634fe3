// Takes C++ apart by its punctuation alone, for code that has no syntax tree.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudatidy {

/// A stretch of tokens, as they are spelled.
using Fragment = llvm::ArrayRef<std::string>;

bool startsWith(Fragment Code, llvm::StringRef Word);

/// The position of the first of \p Wanted outside all brackets, else the size.
size_t findOutermost(Fragment Code, llvm::ArrayRef<llvm::StringRef> Wanted);

/// Takes the bracket that \p Rest begins with off it, and gives what is inside.
Fragment takeBracket(Fragment &Rest);

/// Takes one statement off \p Rest.
Fragment takeStatement(Fragment &Rest);

/// Takes a name such as `std::exit` off \p Rest. Empty if there is none.
Fragment takeName(Fragment &Rest);

/// The parts between the outermost commas.
llvm::SmallVector<Fragment> splitAtCommas(Fragment Code);

} // namespace cudatidy
