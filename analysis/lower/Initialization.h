// Lowers the making of objects: initializers, lists, closures and `new`.

#pragma once

#include "analysis/lower/Expressions.h"

namespace cudatidy::lower {

/// Whether \p E makes a new object wherever it is told to.
bool buildsObject(Frame &F, const Expr *E);

/// An expression that gives the object at \p Address its first value, or null
/// if there is nothing to do. \p Address is evaluated any number of times.
Code lowerInitializer(Frame &F, Code Address, QualType Type, const Expr *Init);

Code lowerNew(Frame &F, const CXXNewExpr *New);
Code lowerDelete(Frame &F, const CXXDeleteExpr *Delete);

} // namespace cudatidy::lower
