// Lowers calls, launches and the calls of constructors.

#pragma once

#include "analysis/lower/Expressions.h"

namespace cudatidy::lower {

/// If \p Call returns an aggregate, it goes to \p Result, or to a temporary if
/// that is null.
Lowered lowerCall(Frame &F, const CallExpr *Call, Code Result);

/// Null if there is nothing to do.
Code lowerConstruction(Frame &F, Code Address,
                       const CXXConstructExpr *Construct);
Code lowerInheritedConstruction(Frame &F, Code Address,
                                const CXXInheritedCtorInitExpr *Construct);
/// The value of a new object of an Opaque type.
Code lowerOpaqueConstruction(Frame &F, const CXXConstructExpr *Construct);
bool leavesUninitialized(const CXXConstructExpr *Construct);

/// An Argument. \p Declared is the type of the parameter, if there is one.
ir::Node *lowerArgument(Frame &F, const Expr *Given, QualType Declared);
/// An Argument that is the address of an object of \p Type.
Code passAddress(Frame &F, const Stmt *At, QualType Type, Code Address);

Code lowerCoordinate(Frame &F, const Expr *At, models::DeviceOp Of,
                     unsigned Axis);

} // namespace cudatidy::lower
