// Runs Clang's AST matchers over the user's functions.

#pragma once

#include "analysis/syntax/Program.h"
#include "clang/ASTMatchers/ASTMatchers.h"

namespace cudatidy {

/// A matcher, and what to do with each of its matches.
struct MatchRule {
  ast_matchers::StatementMatcher Matcher;
  std::function<void(const ast_matchers::BoundNodes &)> OnMatch;
};

/// Tries \p Rules on each statement of \p Function, in source order. A matcher
/// that is registered with clang-tidy would also see every template's pattern
/// and each of its instances, of which Program lists only a sample.
void matchIn(const FunctionDecl *Function, ArrayRef<MatchRule> Rules);

} // namespace cudatidy
