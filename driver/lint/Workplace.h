// What the parses of one file work with.

#pragma once

#include "analysis/cache/Inputs.h"
#include "driver/cache/Store.h"
#include "driver/lint/SourceCache.h"

namespace cudatidy::lint {

struct Workplace {
  const cache::Store &Cache;
  cache::Snapshot &Now;
  cache::Recorder &Files;
  /// Reads through Files. Null until the file's language is known.
  llvm::IntrusiveRefCntPtr<SourceCache> Sources;
  /// What a parse is for. It may be for both.
  bool Checks = true, MakesImage = true;
  /// Precompiles even what no other file or run has asked for yet.
  bool PrecompilesAhead = true;
};

} // namespace cudatidy::lint
