// Runs the checks on a parsed file, through clang-tidy's own classes.

#pragma once

#include "analysis/Analysis.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "driver/lint/Result.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace clang::tidy {
class ClangTidyCheck;
} // namespace clang::tidy

namespace cudatidy::lint {

class Checking {
public:
  /// Comes before the parse, since checks may watch the preprocessor.
  Checking(clang::CompilerInstance &Compiler,
           const clang::tidy::ClangTidyOptions &Options);
  ~Checking();

  /// The defaults, if all checks are off.
  AnalysisOptions analysisOptions() const;
  /// The analysis of the context's traversal scope, which the checks share for
  /// as long as it is held. Null if all are off.
  std::shared_ptr<Analysis> analysisOf(clang::ASTContext &AST) const;
  /// Checks that scope, and adds to \p Out.
  void run(clang::ASTContext &AST, Result &Out);

private:
  clang::tidy::ClangTidyContext Context;
  clang::tidy::ClangTidyDiagnosticConsumer Collector;
  std::unique_ptr<clang::DiagnosticsEngine> Engine;
  std::vector<std::unique_ptr<clang::tidy::ClangTidyCheck>> Checks;
};

} // namespace cudatidy::lint
