// What all checks share: one analysis for each translation unit, and one
// warning for each cause, at a token that the user wrote.

#pragma once

#include "checks/Finding.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudatidy {

using clang::tidy::ClangTidyCheck;
using clang::tidy::ClangTidyContext;
using llvm::formatv;

/// The token at which to point when speaking of \p Node, which may be null.
inline SourceLocation placeOf(const ir::Node *Node) {
  return Node ? Node->Loc : SourceLocation();
}

class CudaCheck : public ClangTidyCheck {
public:
  CudaCheck(StringRef Name, ClangTidyContext *Context);

  const AnalysisOptions &analysisOptions() const { return ForAnalysis; }

  void registerPPCallbacks(const SourceManager &, Preprocessor *Given,
                           Preprocessor *) final {
    PP = Given;
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) final;
  void check(const ast_matchers::MatchFinder::MatchResult &Result) final;
  void onEndOfTranslationUnit() final;
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) final;

protected:
  /// Asks the analysis and reports. Called once for each translation unit.
  virtual void examine(Analysis &Unit) = 0;

  void report(const Finding &Found);

  /// Declares an option, which `<check>.<Name>` or a bare `<Name>` sets. Call
  /// these while the check is constructed.
  bool flagOption(StringRef Name, bool Default = false);
  std::string textOption(StringRef Name, StringRef Default = "");

  /// Lets a check stay silent on a fault that a better one will explain.
  bool isEnabled(StringRef Check) const;

  Preprocessor &preprocessor() const { return *PP; }

private:
  const std::string Id;
  ClangTidyContext *Context;
  Preprocessor *PP = nullptr;
  std::vector<std::pair<std::string, std::string>> Declared;
  AnalysisOptions ForAnalysis;
  Severity Least = Severity::Low;
  std::shared_ptr<Analysis> Shared;
  llvm::DenseSet<SourceLocation> Causes;
};

#define CHECK(Name, Id, Usual)                                                 \
  std::unique_ptr<ClangTidyCheck> create##Id(StringRef, ClangTidyContext *);
#include "checks/Checks.def"

/// Defines the factory of a row of Checks.def, for the class `<Id>Check`.
#define DEFINE_CHECK(Id)                                                       \
  std::unique_ptr<ClangTidyCheck> create##Id(StringRef Name,                   \
                                             ClangTidyContext *Context) {      \
    return std::make_unique<Id##Check>(Name, Context);                         \
  }

} // namespace cudatidy
