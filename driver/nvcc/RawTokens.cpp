// Runs Clang's lexer in its raw mode.

#include "driver/nvcc/RawTokens.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudatidy::nvcc {

std::vector<RawToken> rawTokens(StringRef Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = Language.CUDA = true;
  Lexer Reader(SourceLocation(), Language, Text.begin(), Text.begin(),
               Text.end());
  std::vector<RawToken> Tokens;
  Token Next;
  for (Reader.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Reader.LexFromRawLexer(Next))
    Tokens.push_back(
        {Next.getKind(),
         {Reader.getBufferLocation() - Next.getLength(), Next.getLength()},
         Next.isAtStartOfLine()});
  return Tokens;
}

} // namespace cudatidy::nvcc
