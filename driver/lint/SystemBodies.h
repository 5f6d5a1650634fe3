// Skips the bodies of functions in system headers, which no check looks into.

#pragma once

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Decl.h"

namespace clang {
class Sema;
} // namespace clang

namespace cudatidy::lint {

bool isInSystemHeader(const clang::Decl *Declaration);

/// Takes effect where FrontendOptions::SkipFunctionBodies is set.
class BodySkipper : public clang::ASTConsumer {
public:
  bool shouldSkipFunctionBody(clang::Decl *Declaration) override;
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;

  /// Whether a skipped body may have been the only code to instantiate one of
  /// the user's templates, as `make_unique` is for a constructor.
  bool mayHaveLostTemplates() const;

protected:
  /// Where bodies were parsed after all, skips the waiting instantiations of
  /// those that lead to none of the user's templates.
  void skipNeedlessInstances(clang::Sema &Actions);

private:
  std::vector<const clang::FunctionDecl *> SkippedInstances;
};

} // namespace cudatidy::lint
