// Lowers expressions to their values and their addresses.

#pragma once

#include "analysis/lower/Frame.h"

namespace cudatidy::lower {

/// What the code around an expression needs of it.
enum class Want : uint8_t { Value, Address, Effects };

/// An expression comes out in whichever form is natural, which need not be the
/// one that was wanted. An aggregate always comes out as its address.
struct Lowered {
  Code Node;
  bool IsAddress = false;
};

Lowered lowerExpression(Frame &F, const Expr *E, Want Wanted);

Code lowerValue(Frame &F, const Expr *E);
/// A value that is in no object is put into a temporary.
Code lowerAddress(Frame &F, const Expr *E);
Code lowerEffects(Frame &F, const Expr *E);
/// Any scalar that is not 0 where \p E holds.
Code lowerCondition(Frame &F, const Expr *E);

/// An Unknown that is given all the parts of \p E.
Lowered lowerAsUnknown(Frame &F, const Expr *E);
/// A Constant if the compiler can work \p E out, else null.
Code lowerAsConstant(Frame &F, const Expr *E);

/// The expression for which \p E only stands, or null.
const Expr *unwrapped(const Expr *E);

} // namespace cudatidy::lower
