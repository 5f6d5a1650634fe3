// Lowers statements, and whole bodies.

#pragma once

#include "analysis/lower/Frame.h"

namespace cudatidy::lower {

Code lowerBody(Frame &F);
/// Null if \p S, which may be null, does nothing.
Code lowerStatement(Frame &F, const Stmt *S);
/// The same for one that is an arm or a loop's body, and so is a scope.
Code lowerSubstatement(Frame &F, const Stmt *S);
/// A statement expression: `({ ...; value; })`.
Code lowerValuedBlock(Frame &F, const StmtExpr *E);
/// Null if \p Variable needs no storage in the frame.
Code lowerDefinition(Frame &F, const VarDecl *Variable, const Stmt *At);
/// A Block of those of \p Parts that are not null, or the only such one if that
/// is the last.
Code inScope(Frame &F, const Stmt *At, ArrayRef<Code> Parts);

} // namespace cudatidy::lower
