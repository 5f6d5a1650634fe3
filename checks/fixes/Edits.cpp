#include "checks/fixes/Edits.h"
#include "clang/Lex/Lexer.h"

namespace cudatidy {

CharSourceRange textRangeOf(const Stmt *Node, const ASTContext &Context) {
  return Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Node->getSourceRange()),
      Context.getSourceManager(), Context.getLangOpts());
}

std::optional<WrittenStatement> statementAround(const Stmt *Node,
                                                const FunctionDecl *Within) {
  if (!Node || !Within)
    return std::nullopt;
  const ASTContext &Context = Within->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Wanted = Sources.getExpansionLoc(Node->getBeginLoc());
  std::optional<WrittenStatement> Found;
  for (const Stmt *Outer = Within->getBody(); Outer && Outer != Node;) {
    const Stmt *Inner = nullptr;
    for (const Stmt *Child : Outer->children())
      if (const CharSourceRange Text =
              Child ? Sources.getExpansionRange(Child->getSourceRange())
                    : CharSourceRange();
          !Inner && Text.isValid() &&
          Sources.isPointWithin(Wanted, Text.getBegin(), Text.getEnd())) {
        Inner = Child;
        if (const auto *Block = dyn_cast<CompoundStmt>(Outer);
            Block && Block->getLBracLoc().isFileID())
          Found = {Child, Block, Text};
      }
    Outer = Inner;
  }
  if (!Found)
    return Found;
  const SourceLocation Last = Found->Text.getEnd();
  const std::optional<Token> Next =
      Lexer::findNextToken(Last, Sources, Context.getLangOpts());
  Found->Text = CharSourceRange::getCharRange(
      Found->Text.getBegin(),
      Next && Next->is(tok::semi)
          ? Next->getEndLoc()
          : Lexer::getLocForEndOfToken(Last, 0, Sources,
                                       Context.getLangOpts()));
  return Found;
}

static std::vector<Token> tokensIn(CharSourceRange Text,
                                   const ASTContext &Context) {
  std::vector<Token> Tokens;
  if (Text.isInvalid())
    return Tokens;
  const SourceManager &Sources = Context.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedLoc(Text.getBegin());
  const StringRef Buffer = Sources.getBufferData(File);
  Lexer Reader(Sources.getLocForStartOfFile(File), Context.getLangOpts(),
               Buffer.begin(), Buffer.substr(Offset).begin(), Buffer.end());
  Token Next;
  for (Reader.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() < Text.getEnd();
       Reader.LexFromRawLexer(Next))
    Tokens.push_back(Next);
  return Tokens;
}

std::vector<Token> tokensOf(const Stmt *Node, const ASTContext &Context) {
  return tokensIn(textRangeOf(Node, Context), Context);
}

llvm::DenseSet<SourceLocation> parsedTokensOf(const FunctionDecl *Function) {
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  llvm::DenseSet<SourceLocation> Parsed;
  walk(Function, [&](const Stmt *Node) {
    Parsed.insert(Sources.getFileLoc(Node->getBeginLoc()));
    Parsed.insert(Sources.getFileLoc(Node->getEndLoc()));
    if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
      for (const Decl *Each : Declarations->decls())
        Parsed.insert(Sources.getFileLoc(Each->getLocation()));
    return true;
  });
  return Parsed;
}

bool isNamedInHiddenCode(const VarDecl *Variable, const FunctionDecl *Within) {
  const auto Parsed = parsedTokensOf(Within);
  return llvm::any_of(tokensOf(Within->getBody(), Within->getASTContext()),
                      [&](const Token &Each) {
                        return Each.is(tok::raw_identifier) &&
                               Each.getRawIdentifier() == Variable->getName() &&
                               !Parsed.contains(Each.getLocation());
                      });
}

bool holdsDirective(CharSourceRange Text, const ASTContext &Context) {
  return llvm::any_of(tokensIn(Text, Context),
                      [](const Token &Each) { return Each.is(tok::hash); });
}

std::optional<WrittenStatement> statementAround(const ir::Site *At) {
  return statementAround(syntaxOf(At->Node), declarationOf(At->Function));
}

bool mentionsAny(const Stmt *Root, ArrayRef<std::string> Names) {
  bool Found = false;
  walk(Root, [&](const Stmt *Node) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
      Found |= llvm::is_contained(Names, Name->getDecl()->getNameAsString());
    return !Found;
  });
  return Found;
}

/// The rest of the line from \p Loc on, without its line break.
static StringRef restOfLine(SourceLocation Loc, const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedLoc(Loc);
  return Sources.getBufferData(File).substr(Offset).take_until(
      [](char C) { return C == '\r' || C == '\n'; });
}

std::string newLineAt(SourceLocation Loc, const SourceManager &Sources) {
  return (Sources.getBufferData(Sources.getFileID(Loc)).detectEOL() +
          Lexer::getIndentationForLine(Loc, Sources))
      .str();
}

FixItHint insertAfter(const WrittenStatement &After, StringRef Statement,
                      const SourceManager &Sources) {
  SourceLocation End = After.Text.getEnd();
  // A comment on the line belongs to the statement that is there.
  if (const StringRef Rest = restOfLine(End, Sources);
      Rest.ltrim().starts_with("//") && !Rest.ends_with("\\"))
    End = End.getLocWithOffset(static_cast<int>(Rest.size()));
  return FixItHint::CreateInsertion(
      End, newLineAt(After.Text.getBegin(), Sources) + Statement.str());
}

FixItHint removal(const WrittenStatement &Statement,
                  const SourceManager &Sources) {
  SourceLocation Begin = Statement.Text.getBegin();
  const auto [File, Offset] = Sources.getDecomposedLoc(Begin);
  const std::string Lead = newLineAt(Begin, Sources);
  if (Sources.getBufferData(File).take_front(Offset).ends_with(Lead) &&
      restOfLine(Statement.Text.getEnd(), Sources).trim().empty())
    Begin = Begin.getLocWithOffset(-static_cast<int>(Lead.size()));
  return FixItHint::CreateRemoval(
      CharSourceRange::getCharRange(Begin, Statement.Text.getEnd()));
}

} // namespace cudatidy
