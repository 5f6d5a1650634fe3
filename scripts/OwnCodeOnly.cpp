// A module that makes scripts/lint quick: it keeps clang-tidy's checks from
// walking LLVM's headers, where they would spend most of their time.

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"

using namespace clang;

namespace {

class OwnCodeOnly : public tidy::ClangTidyCheck {
public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  // The translation unit is matched before its children are listed.
  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    std::vector<Decl *> Own;
    for (Decl *Child : Result.Context->getTranslationUnitDecl()->noload_decls())
      if (Child->getLocation().isValid() &&
          !Result.SourceManager->isInSystemHeader(Child->getLocation()))
        Own.push_back(Child);
    Result.Context->setTraversalScope(Own);
  }
};

class LintModule : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    Factories.registerCheck<OwnCodeOnly>("lint-own-code-only");
  }
};

const tidy::ClangTidyModuleRegistry::Add<LintModule>
    Registration("lint-module", "Narrows what the other checks walk.");

} // namespace
