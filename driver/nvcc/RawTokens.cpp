// Runs Clang's lexer in its raw mode.

#include "driver/nvcc/RawTokens.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudatidy::nvcc {

const LangOptions &rawLanguage() {
  static const LangOptions Once = [] {
    LangOptions Language;
    Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
    Language.LineComment = Language.RawStringLiterals = Language.CUDA = true;
    return Language;
  }();
  return Once;
}

std::vector<RawToken> rawTokens(StringRef Text) {
  Lexer Reader(SourceLocation(), rawLanguage(), Text.begin(), Text.begin(),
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

ArrayRef<RawToken> takeStretch(ArrayRef<RawToken> &Rest) {
  const bool IsDirective = Rest.front().Kind == tok::hash;
  const size_t Size = 1 + Rest.drop_front()
                              .take_until([&](const RawToken &Token) {
                                return Token.StartsLine &&
                                       (IsDirective || Token.Kind == tok::hash);
                              })
                              .size();
  return std::exchange(Rest, Rest.drop_front(Size)).take_front(Size);
}

} // namespace cudatidy::nvcc
