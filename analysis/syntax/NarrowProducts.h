// Reads index arithmetic for products that are widened too late.

#pragma once

#include "analysis/Analysis.h"

namespace cudatidy {

/// The 32-bit products that go on to serve as a 64-bit number or as an offset.
/// Ask with `Analysis::get<NarrowProducts>()`.
struct NarrowProducts {
  /// Those with a block's index among their factors.
  llvm::SetVector<const Expr *> OfBlockIndex;
  /// Those that pass through no variable on the way.
  llvm::DenseSet<const Expr *> WidenedInPlace;

  static NarrowProducts compute(Analysis &Unit);
};

} // namespace cudatidy
