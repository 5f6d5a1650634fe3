// What each of nvcc's options means for parsing.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudatidy::nvcc {

enum class Effect {
  Ignore,
  Flag,        ///< Becomes Option::Clang.
  Joined,      ///< Becomes Option::Clang with the value joined to it.
  HostList,    ///< Becomes Option::Clang once for each item of a comma list.
  HostOptions, ///< Holds options of the host compiler.
  Language,
  Architecture,
  Relocatable,
  DefaultStream,
  OptionsFile,
};

struct Option {
  llvm::StringLiteral Long;
  llvm::StringLiteral Short;
  bool TakesValue;
  Effect Does = Effect::Ignore;
  llvm::StringLiteral Clang = "";
};

/// The row for \p Spelling, which has its dashes and no value, or null.
const Option *findOption(llvm::StringRef Spelling);

/// Whether \p Word of a build file turns separate compilation on.
inline bool asksForRelocatableCode(llvm::StringRef Word) {
  return Word == "-rdc=true" || Word == "--relocatable-device-code=true" ||
         Word == "-dc" || Word == "--device-c";
}

} // namespace cudatidy::nvcc
