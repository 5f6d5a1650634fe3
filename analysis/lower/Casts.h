// Lowers conversions.

#pragma once

#include "analysis/lower/Expressions.h"

namespace cudatidy::lower {

Lowered lowerCast(Frame &F, const CastExpr *Cast, Want Wanted);

} // namespace cudatidy::lower
