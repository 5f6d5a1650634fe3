// The IR's arithmetic, on values that may be pointers and may wrap.

#pragma once

#include "analysis/device/engine/Objects.h"
#include "analysis/device/engine/Widths.h"

namespace cudatidy::device {

class Operators {
public:
  Operators(Run &R, Objects &Things) : R(R), Things(Things) {}

  // Each is given its node and the values of the node's operands.
  Value binary(const ir::Node &Binary, const Value &A, const Value &B);
  Value convert(const ir::Node &Convert, const Value &From);
  Value offset(const ir::Node &Offset, const Value &Pointer,
               const Value &Index);
  /// The value that \p Update stores.
  Value update(const ir::Node &Update, const Value &Old, const Value &Operand);

  Condition compare(const ir::Node &At, Predicate Which, const Value &A,
                    const Value &B, const ir::Type &Of);

private:
  Value operate(const ir::Node &At, const Value &A, const Value &B,
                const ir::Type &In);
  void watchRow(const ir::Node &Offset, const Value &Row, const Value &Index);
  Condition compareWithNumber(const ir::Node &At, Predicate Which,
                              const Value &Pointer, const Value &Number);
  Value numberOf(const Value &Pointer) const;

  Run &R;
  Objects &Things;
  Widths Width{R};
};

} // namespace cudatidy::device
