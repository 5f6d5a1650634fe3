// How the syntax around a call uses its result.

#pragma once

#include "analysis/ir/Node.h"
#include "analysis/syntax/Syntax.h"

namespace cudatidy {

using ir::Usage;

class Usages {
public:
  Usage of(const Stmt *Call, const FunctionDecl *Within);

  /// Whether \p Call stands where code tidies up after a failure: in a handler,
  /// after the label of a `goto`, or in a branch that leaves the function.
  bool followsFailure(const Stmt *Call, const FunctionDecl *Within);

  /// Whether anything but its initializer gives \p Variable a value.
  bool isReassigned(const VarDecl *Variable, const FunctionDecl *Within);

private:
  void index(const FunctionDecl *Function);
  void indexStatement(const Stmt *Node);
  void discard(const Stmt *Node, Usage How = Usage::Dropped);
  void markCleanUp(const Stmt *Node);

  llvm::DenseSet<const FunctionDecl *> Indexed;
  llvm::DenseMap<const Stmt *, Usage> Unused;
  llvm::DenseSet<const Stmt *> CleanUp, GiveValue;
  llvm::DenseSet<const Decl *> Reassigned;
};

} // namespace cudatidy
