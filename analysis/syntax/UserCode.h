// Tells the user's code from that of libraries, which no engine looks into.

#pragma once

#include "analysis/syntax/Syntax.h"
#include "clang/AST/ASTContext.h"

namespace cudatidy {

class UserCode {
public:
  UserCode(ASTContext &Context, unsigned KernelEffort);

  ASTContext &context() const { return Context; }
  /// The factor by which more instances of a kernel are looked into.
  unsigned kernelEffort() const { return KernelEffort; }

  /// False for system headers, and for the toolkit and the frameworks however
  /// they were included.
  bool isUserCode(SourceLocation Loc) const;
  bool isUserCode(const Decl *Declaration) const;

  /// The definition that an engine may look inside, or null.
  const FunctionDecl *definitionOf(const FunctionDecl *Function) const;

  /// The definitions that \p Node itself calls or names, destructors too.
  SmallVector<const FunctionDecl *, 2> usedIn(const Stmt *Node) const;

protected:
  ASTContext &Context;
  /// Functions that count as having no body.
  llvm::DenseSet<const FunctionDecl *> Closed;

private:
  unsigned KernelEffort;
  std::vector<std::string> LibraryFolders;
  mutable llvm::DenseMap<FileID, bool> UserFiles;
  mutable llvm::DenseMap<const Decl *, bool> UserDeclarations;
};

} // namespace cudatidy
