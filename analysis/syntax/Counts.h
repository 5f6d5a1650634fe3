// Which variables and members count elements, and so are no sizes in bytes.
// The code shows it by taking them for the length of an array or a grid, or by
// multiplying them with a `sizeof`:
//
//   cudaMalloc(&inward, count * sizeof(double));
//   cudaMalloc(&outward, count);

#pragma once

#include "analysis/syntax/Program.h"
#include "analysis/syntax/Usage.h"

namespace cudatidy {

class Counts {
public:
  Counts(const Program &Code, Usages &Uses) : Code(Code), Uses(Uses) {}

  /// Whether \p Size is a product of which every factor counts elements.
  bool isCount(const Expr *Size, const FunctionDecl *Within);

private:
  void gather();
  void noteCounts(const Expr *Product);

  const Program &Code;
  Usages &Uses;
  bool IsGathered = false;
  /// Those that are multiplied with a size, and those that are assigned one.
  llvm::DenseSet<const Decl *> Counting, HoldingBytes;
};

} // namespace cudatidy
