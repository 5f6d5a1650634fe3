// Small questions about the syntax tree that hold no state.

#pragma once

#include "clang/AST/ExprCXX.h"

namespace cudatidy {

using namespace clang;

/// Visits \p Root and all below it in source order, without recursion. The
/// body of a lambda is a function of its own and is left out. \p Visit returns
/// whether to look inside the statement.
void walk(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Visit);

/// The same for a function's member initializers and body.
void walk(const FunctionDecl *Function,
          llvm::function_ref<bool(const Stmt *)> Visit);

/// The function that \p Call names. In a template that was never instantiated
/// it is the first candidate that takes so many arguments.
const FunctionDecl *calleeOf(const CallExpr *Call);

/// The token at which to point when speaking of \p Node.
SourceLocation placeOf(const Stmt *Node);

/// The declaration as written: an instantiation's template, else itself.
const FunctionDecl *patternOf(const FunctionDecl *Function);

/// Empty for a type that is incomplete, dependent or of variable size.
std::optional<int64_t> sizeInBytes(QualType Type, const ASTContext &Context);

/// Whether the user put \p Variable into the device's memory.
bool livesOnDevice(const VarDecl *Variable);
bool isManaged(const VarDecl *Variable);

bool isKernel(const FunctionDecl *Function);
bool runsOnDevice(const FunctionDecl *Function);
bool runsOnHost(const FunctionDecl *Function);

} // namespace cudatidy
