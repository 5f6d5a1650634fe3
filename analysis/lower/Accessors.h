// Lowers the methods of PyTorch's tensor accessors to the arithmetic that they
// stand for:
//
//   sums[row][column] += x.size(1);

#pragma once

#include "analysis/lower/Expressions.h"

namespace cudatidy::lower {

/// Empty if \p Method is no such method. \p Result is as for lowerCall.
std::optional<Lowered> lowerAccessorMethod(Frame &F, const CallExpr *Call,
                                           const CXXMethodDecl *Method,
                                           Code Result);

} // namespace cudatidy::lower
