// Reads the expressions of a template that was never instantiated, which lack
// their types and conversions.

#pragma once

#include "analysis/syntax/Syntax.h"

namespace cudatidy::lower {

/// An operator on a type that is not known is taken for the built-in one. These
/// two recognise both.
struct Binary {
  BinaryOperatorKind Operator;
  const Expr *Left, *Right;
};
std::optional<Binary> asBinary(const Expr *E);

struct Unary {
  UnaryOperatorKind Operator;
  const Expr *Operand;
};
std::optional<Unary> asUnary(const Expr *E);

/// The type of \p E, worked out as far as can be: `p[i]` is a `float` if `p` is
/// a `float *`, whatever `i` is. Never null.
QualType typeOf(const Expr *E, const ASTContext &Context);

} // namespace cudatidy::lower
