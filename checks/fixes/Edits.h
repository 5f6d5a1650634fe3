// The pieces that fixes are made of.

#pragma once

#include "analysis/ir/Site.h"
#include "analysis/lower/Origins.h"
#include "analysis/syntax/Program.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Lex/Token.h"

namespace cudatidy {

/// A statement of a block, with its semicolon, as it stands in a file.
struct WrittenStatement {
  const Stmt *Node = nullptr;
  const CompoundStmt *Block = nullptr;
  CharSourceRange Text;
};

/// The innermost statement of a block in \p Within that holds \p Node. If a
/// macro makes it, the use of the macro is the statement.
std::optional<WrittenStatement> statementAround(const Stmt *Node,
                                                const FunctionDecl *Within);
std::optional<WrittenStatement> statementAround(const ir::Site *At);

/// The text of \p Node, if it is all in one stretch of a file, else invalid.
CharSourceRange textRangeOf(const Stmt *Node, const ASTContext &Context);

/// The tokens that are written for \p Node, with those that `#if` hides. Empty
/// unless it is all in one stretch of a file.
std::vector<Token> tokensOf(const Stmt *Node, const ASTContext &Context);

/// The places of the names and keywords that \p Function's syntax tree holds.
llvm::DenseSet<SourceLocation> parsedTokensOf(const FunctionDecl *Function);

/// Whether \p Within names \p Variable in code that this build or this instance
/// of a template leaves out.
bool isNamedInHiddenCode(const VarDecl *Variable, const FunctionDecl *Within);

bool holdsDirective(CharSourceRange Text, const ASTContext &Context);

bool mentionsAny(const Stmt *Root, ArrayRef<std::string> Names);

/// A line break in the file's own style, and the indent of the line at \p Loc.
std::string newLineAt(SourceLocation Loc, const SourceManager &Sources);

/// Puts \p Statement on a line of its own after \p After.
FixItHint insertAfter(const WrittenStatement &After, StringRef Statement,
                      const SourceManager &Sources);

/// Removes \p Statement, and its line if it has one to itself.
FixItHint removal(const WrittenStatement &Statement,
                  const SourceManager &Sources);

} // namespace cudatidy
