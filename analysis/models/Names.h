// The patterns by which the tables of device code list names.

#pragma once

#include "analysis/LLVM.h"
#include "llvm/ADT/StringExtras.h"

namespace cudatidy::models {

/// \p Patterns are separated by spaces. One `*` in each stands for any text.
inline bool isAmong(StringRef Name, StringRef Patterns) {
  return llvm::any_of(llvm::split(Patterns, ' '), [&](StringRef Pattern) {
    const auto [Start, End] = Pattern.split('*');
    StringRef Rest = Name;
    return Start == Pattern ? Name == Pattern
                            : Rest.consume_front(Start) && Rest.ends_with(End);
  });
}

} // namespace cudatidy::models
