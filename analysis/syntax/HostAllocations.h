// Reads host functions for heap memory that is used before any test for null.

#pragma once

#include "analysis/Analysis.h"

namespace cudatidy {

/// Ask with `Analysis::get<HostAllocations>()`.
struct HostAllocations {
  /// Each allocation, and its first use.
  std::vector<std::pair<const CallExpr *, const Stmt *>> Untested;

  static HostAllocations compute(Analysis &Unit);
};

} // namespace cudatidy
