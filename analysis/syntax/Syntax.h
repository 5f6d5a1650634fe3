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

/// The expression for which \p E only stands, as parentheses do; else null.
const Expr *wrappedBy(const Expr *E);

/// What any kind of loop is made of. A part that it lacks is null.
struct LoopParts {
  const Expr *Test;
  const Stmt *Body;
  const Stmt *TestVariable = nullptr;
  const Expr *Step = nullptr;
  std::array<const Stmt *, 4> Start{};
  /// Declares the variable of a loop over a range.
  const Stmt *Element = nullptr;
};
bool isLoop(const Stmt *Node);
LoopParts partsOf(const Stmt *Loop);

/// The token at which to point when speaking of \p Node.
SourceLocation placeOf(const Stmt *Node);

/// The declaration as written: an instantiation's template, else itself.
const FunctionDecl *patternOf(const FunctionDecl *Function);

/// Whether \p Type is a pointer or an array, and the type that it leads to.
inline bool isPointer(QualType Type) {
  return Type->isPointerType() || Type->isArrayType();
}
QualType elementOf(QualType Type);

/// False for a type that is incomplete, dependent, broken or of variable size.
bool hasSize(QualType Type);

/// Empty for those types, and for references.
std::optional<int64_t> sizeInBytes(QualType Type, const ASTContext &Context);

/// Whether the user wrote the attribute. Clang adds some of its own, to lambdas
/// and to constexpr functions and variables.
template <typename Attribute> bool isMarked(const Decl *Declaration) {
  const auto *Mark = Declaration->getAttr<Attribute>();
  return Mark && !Mark->isImplicit();
}

/// Whether the user put \p Variable into the device's memory.
bool livesOnDevice(const VarDecl *Variable);
bool isManaged(const VarDecl *Variable);

bool isKernel(const FunctionDecl *Function);
bool runsOnDevice(const FunctionDecl *Function);
bool runsOnHost(const FunctionDecl *Function);

} // namespace cudatidy
