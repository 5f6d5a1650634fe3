// Lowers the calls that mean no more than a few operations of the IR, such as
// `std::move`, `min` and a trivial assignment, so that no engine needs a model
// of them.

#pragma once

#include "analysis/lower/Expressions.h"

namespace cudatidy::lower {

/// Empty if \p Call is an ordinary call. \p Result is as for lowerCall.
std::optional<Lowered> lowerIntrinsic(Frame &F, const CallExpr *Call,
                                      const FunctionDecl *Callee, Code Result);
/// Null if \p Construct is an ordinary call.
Code lowerIntrinsicConstruction(Frame &F, Code Address,
                                const CXXConstructExpr *Construct);

} // namespace cudatidy::lower
