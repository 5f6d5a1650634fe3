// Notices an index that does not fit its 32 bits, and taints it.

#pragma once

#include "analysis/device/engine/Arithmetic.h"
#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

/// An ordinary run goes on with the wrapped number, as the device does. A run
/// for extremes goes on with the number that was meant, so that its addresses
/// show how large the buffers would be.
class Widths {
public:
  explicit Widths(Run &R) : R(R) {}

  /// \p At is a Binary or an Update.
  Value operate(const ir::Node &At, const Value &A, const Value &B,
                NumberType Type);
  /// From one type of integer to another.
  Value convert(const ir::Node &Convert, const Value &From);
  /// Notes that \p Index, in elements of \p Stride bytes, has led to \p
  /// Address.
  void noteReach(const ir::Node &At, const Value &Address, const Value &Index,
                 int64_t Stride);

private:
  Value taintWrapped(const ir::Node &At, Value Wrapped, const Value &Exact,
                     NumberType Type);
  Taints withoutWraps(const Taints &Marks) const;
  void noteWide(const ir::Node &At, const Value &Made);

  Run &R;
};

} // namespace cudatidy::device
