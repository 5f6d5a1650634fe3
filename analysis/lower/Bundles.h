// Lowers the operations of pairs, tuples and spans to those on their members:
//
//   auto [grid, block] = std::make_pair(dim3(n), dim3(256));
//   if (i < row.size()) row[i] = 0;

#pragma once

#include "analysis/lower/Expressions.h"

namespace cudatidy::lower {

/// Null if \p Construct makes no such object, or does so in another way.
Code lowerBundleConstruction(Frame &F, Code Address,
                             const CXXConstructExpr *Construct);

/// Empty if \p Callee is no such operation. \p Result is as for lowerCall.
std::optional<Lowered> lowerBundleCall(Frame &F, const CallExpr *Call,
                                       const FunctionDecl *Callee, Code Result);

} // namespace cudatidy::lower
