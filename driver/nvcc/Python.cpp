#include "driver/nvcc/Python.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy::nvcc {

static bool isQuote(char C) { return C == '"' || C == '\''; }

/// \p Rest begins at the opening quote, and \p Prefix is the letters before it.
static PythonToken takeString(StringRef &Rest, StringRef Prefix) {
  const bool IsLong = Rest.starts_with("'''") || Rest.starts_with("\"\"\"");
  const StringRef Quote = Rest.take_front(IsLong ? 3 : 1);
  Rest = Rest.drop_front(Quote.size());
  size_t End = 0;
  while (End < Rest.size() && !Rest.substr(End).starts_with(Quote) &&
         (IsLong || Rest[End] != '\n'))
    End += Rest[End] == '\\' ? 2 : 1;
  const StringRef Text = Rest.substr(0, End);
  Rest = Rest.substr(End);
  Rest.consume_front(Quote);
  return {PythonToken::String, Text.str(),
          Prefix.contains_insensitive('f') && Text.contains('{')};
}

static PythonToken takeToken(StringRef &Rest) {
  const StringRef Word =
      Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
  Rest = Rest.drop_front(Word.size());
  if (Word.size() <= 2 && !Rest.empty() && isQuote(Rest.front()) &&
      Word.find_first_not_of("rRbBfFuU") == StringRef::npos)
    return takeString(Rest, Word);
  if (!Word.empty())
    return {PythonToken::Name, Word.str()};
  const StringRef Sign = Rest.take_front(
      Rest.substr(1).starts_with("=") && StringRef("=+!<>").contains(Rest[0])
          ? 2
          : 1);
  Rest = Rest.drop_front(Sign.size());
  return {PythonToken::Sign, Sign.str()};
}

static std::vector<PythonToken> takeStatement(StringRef &Rest) {
  std::vector<PythonToken> Tokens;
  for (int Depth = 0; !(Rest = Rest.ltrim(" \t\r\f")).empty();) {
    if (Rest.starts_with("#")) {
      Rest = Rest.substr(Rest.find('\n'));
    } else if (Rest.consume_front("\n")) {
      if (Depth <= 0)
        break;
    } else if (!Rest.consume_front("\\\n") && !Rest.consume_front("\\\r\n")) {
      const PythonToken &Next = Tokens.emplace_back(takeToken(Rest));
      Depth += Next.is("(") || Next.is("[") || Next.is("{");
      Depth -= Next.is(")") || Next.is("]") || Next.is("}");
    }
  }
  return Tokens;
}

std::vector<PythonStatement> readPython(StringRef Text) {
  std::vector<PythonStatement> Statements;
  // The statements that the next may be a part of, with their indentation.
  std::vector<std::pair<size_t, int>> Open;
  while (!Text.empty()) {
    const size_t Indent = Text.find_first_not_of(" \t");
    std::vector<PythonToken> Tokens = takeStatement(Text);
    if (Tokens.empty())
      continue;
    while (!Open.empty() && Open.back().first >= Indent)
      Open.pop_back();
    Statements.push_back(
        {std::move(Tokens), Open.empty() ? -1 : Open.back().second});
    Open.emplace_back(Indent, Statements.size() - 1);
  }
  return Statements;
}

} // namespace cudatidy::nvcc
