#include "analysis/syntax/CompiledTokens.h"
#include "analysis/syntax/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/DenseSet.h"

namespace cudatidy {

/// The tokens at which a statement or an expression begins or ends.
static llvm::DenseSet<SourceLocation> placesIn(const FunctionDecl *Pattern) {
  const SourceManager &Sources = Pattern->getASTContext().getSourceManager();
  llvm::DenseSet<SourceLocation> Places;
  std::vector<const FunctionDecl *> Pending{Pattern};
  while (!Pending.empty()) {
    const FunctionDecl *Next = Pending.back();
    Pending.pop_back();
    walk(Next, [&](const Stmt *Node) {
      for (const SourceLocation Loc : {Node->getBeginLoc(), Node->getEndLoc()})
        Places.insert(Sources.getExpansionLoc(Loc));
      if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
        Pending.push_back(Lambda->getCallOperator());
      return true;
    });
  }
  return Places;
}

CompiledTokens::CompiledTokens(const FunctionDecl *Pattern) {
  const SourceManager &Sources = Pattern->getASTContext().getSourceManager();
  const CharSourceRange Body =
      Sources.getExpansionRange(Pattern->getBody()->getSourceRange());
  const auto [File, Offset] = Sources.getDecomposedLoc(Body.getBegin());
  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File),
            Pattern->getASTContext().getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end());
  const llvm::DenseSet<SourceLocation> Parsed = placesIn(Pattern);

  // A stretch is the code between two preprocessor lines.
  size_t StretchStart = 0;
  int Depth = 0;
  bool IsStretchParsed = false;
  Token Next;
  Raw.LexFromRawLexer(Next);
  while (Next.isNot(tok::eof) && Next.getLocation() <= Body.getEnd()) {
    if (Next.isNot(tok::hash) || !Next.isAtStartOfLine()) {
      Kept.push_back(Next);
      IsStretchParsed |= Parsed.contains(Next.getLocation());
      Raw.LexFromRawLexer(Next);
      continue;
    }
    if (!std::exchange(IsStretchParsed, false) && Depth > 0)
      Kept.resize(StretchStart);
    StretchStart = Kept.size();
    Raw.LexFromRawLexer(Next);
    if (Next.is(tok::raw_identifier))
      Depth += Next.getRawIdentifier().starts_with("if") -
               (Next.getRawIdentifier() == "endif");
    while (Next.isNot(tok::eof) && !Next.isAtStartOfLine())
      Raw.LexFromRawLexer(Next);
  }
}

std::optional<Token> CompiledTokens::after(SourceLocation Loc) const {
  const auto Found = llvm::partition_point(
      Kept, [&](const Token &Each) { return Each.getLocation() <= Loc; });
  return Found == Kept.end() ? std::nullopt : std::optional(*Found);
}

} // namespace cudatidy
