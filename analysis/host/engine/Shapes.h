// The sizes and strides of tensors, as terms.
//
// A shape is one term: a list of sizes that the code wrote, or an unknown. The
// sizes of an unknown shape are symbols that are the same each time, and are
// named as the user would ask for them, such as `x.size(0)`. Only those of the
// caller's tensors may take any value; the others are marked as blurred.

#pragma once

#include "analysis/host/engine/Ghosts.h"

namespace cudatidy::host {

class Shapes {
public:
  Shapes(Run &R, Path &P) : R(R), T(R.T), P(P) {}

  Value listOf(ArrayRef<Value> Sizes);
  /// \p Wanted, with a size of -1 worked out from the elements of \p Old.
  Value reshape(Value Wanted, Value Old);

  Value rank(Value Shape);
  /// A negative \p Axis counts from the last.
  Value size(Value Shape, Value Axis);
  /// The number of elements.
  Value count(Value Shape);
  /// In elements. \p Strides tells the strides of one tensor from another's.
  Value stride(Value Shape, Value Strides, bool IsContiguous, Value Axis);
  /// The bytes of an element of the type \p Type.
  Value itemSize(Value Type);

private:
  void name(Value Symbol, const std::string &Text);
  Value countOfAnyRank(Value Shape);
  std::optional<ArrayRef<Value>> sizesIn(Value Shape);
  /// \p Axis from the first, if the rank allows that.
  Value fromFirst(Value Shape, Value Axis);
  Value product(Value Shape, int64_t From, int64_t Rank);
  /// Applies \p Ask to each arm of a shape that is a choice.
  Value ofEachArm(Value Shape, llvm::function_ref<Value(Value)> Ask);
  Value property(StringRef Name, Value Of, Value Axis, int64_t Most = Highest);

  Run &R;
  Terms &T;
  Path &P;
};

} // namespace cudatidy::host
