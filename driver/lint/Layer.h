// One precompiled header of a chain, shared between files and between runs.

#pragma once

#include "driver/cache/Store.h"
#include "driver/lint/Frontend.h"

namespace cudatidy::lint {

struct Layer {
  /// A macro, and how many of Headers had begun when it was first defined or
  /// tested.
  struct Macro {
    std::string Name;
    unsigned Begun = 0;
  };

  std::string Path; ///< Empty if the headers do not compile by themselves.
  std::vector<std::string> Headers;
  std::vector<Macro> Defined, Tested;
  std::vector<std::string> Spelled; ///< Every name that it includes, sorted.
  std::vector<cache::Input> Inputs;
};

/// Makes \p Invocation start from the precompiled header at \p Path.
void startFrom(llvm::StringRef Path, clang::CompilerInvocation &Invocation);

/// \p Headers, precompiled on top of whatever \p Invocation starts from. Comes
/// from the cache if its inputs hold.
Layer layerOf(llvm::ArrayRef<std::string> Headers,
              const clang::CompilerInvocation &Invocation,
              const cache::Store &Cache, cache::Snapshot &Now);

} // namespace cudatidy::lint
