// The memory that a tensor or a container owns. It is an object with an extent,
// as an allocation is, but nobody has to release it.

#pragma once

#include "analysis/host/engine/Ghosts.h"

namespace cudatidy::symbolic {

/// What is known of the tensor through which a buffer was last asked for.
struct Tensor {
  Value Space = nullptr, Device = nullptr, Type = nullptr, Contiguous = nullptr;
  /// The parameter of the entry that brought it, or null.
  const ir::Variable *Parameter = nullptr;
  /// Where its address was taken.
  const Site *Taken = nullptr;
  /// The code looks at its layout, or hands it to something that may.
  bool IsLayoutRead = false;
  /// The code reads its strides, so its elements need not lie side by side.
  bool IsStrided = false;
  /// It is a copy only if its source needs one, and nothing shows that it may.
  bool MayBeShared = false;
};

} // namespace cudatidy::symbolic

namespace cudatidy::host {

/// The tensor into whose elements \p Address points, or null.
inline Tensor *tensorAt(Value Address) {
  return Address->object() ? Address->object()->Elements : nullptr;
}

/// A new buffer, which each path must then begin.
Value createBuffer(Run &R, const Site *Made);
/// Nothing has written it yet. It is on the side of the object at \p Owner,
/// which may be null.
void beginBuffer(Run &R, Path &P, Value Buffer, Value Bytes, Value Owner);
/// Makes the new \p Buffer the elements of the tensor at \p Object. If a method
/// makes it, \p Source is the tensor that the method is called on, else null.
void beginStorage(Run &R, Path &P, Value Buffer, Value Object, Value Source);

/// The address of the elements of the tensor at \p Object, each of which has
/// \p ElementBytes, unless that is 0.
Value dataOf(Run &R, Path &P, Value Object, int64_t ElementBytes,
             const Site *At);
/// Notes that the code looks at the layout of that tensor.
void readLayout(Run &R, Path &P, Value Object, bool ReadsStrides);
/// What `remembered` holds for a size whose upper bound is PyTorch's own.
constexpr llvm::StringLiteral LimitedByLibrary = "limited by the library";
/// Gives the packed accessor at \p Accessor the sizes of that tensor, and the
/// strides that it has if it is contiguous, as it may be.
void fillAccessor(Run &R, Path &P, Value Accessor, const ir::Type &Class,
                  Value Object);
/// The object at \p Owner lets go of \p Buffer, which ends with its last owner.
void dropBuffer(Run &R, Path &P, Value Owner, Value Buffer, const Site *At);

} // namespace cudatidy::host
