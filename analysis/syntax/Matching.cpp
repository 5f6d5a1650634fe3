#include "analysis/syntax/Matching.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cudatidy {

void matchIn(const FunctionDecl *Function, ArrayRef<MatchRule> Rules) {
  const auto Matchers = llvm::map_to_vector(Rules, [](const MatchRule &Rule) {
    return ast_matchers::internal::DynTypedMatcher(Rule.Matcher);
  });
  walk(Function, [&](const Stmt *Node) {
    const ASTNodeKind Kind = ASTNodeKind::getFromNode(*Node);
    for (const auto [Rule, Matcher] : llvm::zip(Rules, Matchers))
      if (Matcher.canMatchNodesOfKind(Kind))
        llvm::for_each(
            ast_matchers::match(Rule.Matcher, *Node, Function->getASTContext()),
            Rule.OnMatch);
    return true;
  });
}

} // namespace cudatidy
