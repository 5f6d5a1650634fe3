// The text of an `asm` statement as a list of PTX instructions.

#pragma once

#include "analysis/models/ptx/Instructions.h"
#include <vector>

namespace cudatidy::ptx {

struct Operand {
  enum Kind : uint8_t {
    /// It is not understood, as a floating-point literal is not.
    Unknown,
    Constant,
    /// `%0` and so on: the operand of the statement that Number counts.
    Argument,
    /// One that the text declares, or a special one. Name has no `%`.
    Register,
    Sum,     ///< `a + b`
    List,    ///< `{a, b}` or `a|b`
    Address, ///< `[a]`, or `[map, {x, y}]`
  } Is = Unknown;
  /// A predicate with `!` before it.
  bool IsNegated = false;
  int64_t Number = 0;
  StringRef Name;
  std::vector<Operand> Parts;
};

struct Instruction {
  Op Does = Op::Unknown;
  /// With all its modifiers, as in "ld.shared.v4.u32".
  StringRef Name;
  std::optional<Operand> Predicate;
  std::vector<Operand> Operands;
  /// Of a branch: the index of the instruction that its label stands before.
  size_t Target = 0;

  /// "shared" is found in "ld.shared.u32" and in "ld.shared::cta.u32".
  bool has(StringRef Modifier) const;
  /// The types that it names, in their order.
  SmallVector<ScalarType, 2> types() const;
  /// The number in a modifier such as "v4" or "x2", or 1.
  unsigned countAfter(char Letter) const;
};

struct Program {
  std::vector<Instruction> Code;
  /// A branch leads backwards.
  bool HasLoop = false;
};

/// What cannot be read becomes an unknown instruction. The result points into
/// \p Text.
Program parse(StringRef Text);

} // namespace cudatidy::ptx
