// Finds the values on which the program may base a decision. It follows copies,
// arguments and results, and takes no account of order.

#pragma once

#include "analysis/Analysis.h"

namespace cudatidy {

class TestedValues {
public:
  static TestedValues compute(Analysis &Unit);

  /// Whether the object \p Depth pointers away from \p E is tested, or reaches
  /// another file that could test it.
  bool isTested(const Expr *E, int Depth) const;

  /// A variable, a field or a function's result, and the number of pointers
  /// that are followed from it.
  using Cell = std::pair<const Decl *, int>;

private:
  const Program *Code = nullptr;
  llvm::DenseSet<Cell> Tested;
};

} // namespace cudatidy
