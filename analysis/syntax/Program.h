// The user's part of a translation unit: its functions and who calls whom.

#pragma once

#include "analysis/syntax/UserCode.h"
#include "llvm/ADT/SetVector.h"

namespace cudatidy {

class Program : public UserCode {
public:
  /// Looks only at the context's traversal scope and at what that code uses.
  Program(ASTContext &Context, unsigned KernelEffort);

  /// Every function that the user defined, with methods, lambdas and
  /// instantiations. A template is listed as written only if nothing
  /// instantiates it.
  ArrayRef<const FunctionDecl *> functions() const {
    return Functions.getArrayRef();
  }

  /// The instances of kernel templates for which there was no room.
  ArrayRef<const FunctionDecl *> leftOut() const { return LeftOut; }

  /// The user's functions and kernels that \p Definition calls or names.
  ArrayRef<const FunctionDecl *> usedBy(const FunctionDecl *Definition) const {
    return contentsOf(Definition).Uses;
  }

  /// The calls that \p Definition holds, in source order.
  ArrayRef<const CallExpr *> callsIn(const FunctionDecl *Definition) const {
    return contentsOf(Definition).Calls;
  }

  /// Whether one of functions() calls, launches or names \p Definition.
  bool isUsed(const FunctionDecl *Definition) const {
    return Used.contains(Definition);
  }

  /// Whether this translation unit holds every use of \p Definition.
  bool areCallersVisible(const FunctionDecl *Definition) const;

  /// Whether it would, but for a use that an error may have taken away.
  bool mayLackCallers(const FunctionDecl *Definition) const;

  /// False if an error or `__CUDA_ARCH__` may hide some of the function's
  /// code. Nothing may then be concluded from what it lacks.
  bool isWhole(const FunctionDecl *Definition) const;

  /// The place in a file of the token that the user wrote for \p Loc.
  SourceLocation writtenAt(SourceLocation Loc) const;

  /// A short spelling of \p E on one line, for messages.
  std::string textOf(const Expr *E) const;
  /// Whether \p Text can stand in a message as it is.
  static bool isQuotable(StringRef Text);

private:
  void collect(const Decl *Declaration);
  void addInstances(const FunctionTemplateDecl *Template);
  void add(const FunctionDecl *Function);
  void scanFromRoots();
  void scan(const FunctionDecl *Definition);

  llvm::SetVector<const FunctionDecl *> Functions;
  struct Contents {
    std::vector<const FunctionDecl *> Uses;
    std::vector<const CallExpr *> Calls;
  };
  const Contents &contentsOf(const FunctionDecl *Definition) const;
  llvm::DenseMap<const FunctionDecl *, Contents> Scanned;
  llvm::DenseSet<const FunctionDecl *> Used;
  llvm::DenseSet<const Decl *> Collected, Sampled;
  std::vector<const FunctionDecl *> LeftOut;
  bool HasMain = false;
  mutable llvm::DenseMap<const FunctionDecl *, bool> Whole;
};

} // namespace cudatidy
