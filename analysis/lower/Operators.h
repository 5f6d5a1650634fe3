// Lowers the built-in operators.

#pragma once

#include "analysis/lower/Dependent.h"
#include "analysis/lower/Expressions.h"

namespace cudatidy::lower {

Lowered lowerUnary(Frame &F, const Expr *E, Unary Parts, Want Wanted);
Lowered lowerBinary(Frame &F, const Expr *E, Binary Parts, Want Wanted);

} // namespace cudatidy::lower
