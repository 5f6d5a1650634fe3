// Finds statements and the names of functions among raw tokens.

#include "driver/report/StatementIndex.h"
#include "driver/nvcc/RawTokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudatidy::report {

std::string hashOf(StringRef Text, unsigned Digits) {
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, 16).substr(0, Digits);
}

using Tokens = ArrayRef<nvcc::RawToken>;

constexpr size_t Longest = 120;

/// Whether \p Token is a string literal that goes on with the one before it,
/// as when a formatter has split a long string.
static bool continuesString(const nvcc::RawToken &Token, Tokens Statement) {
  auto IsPlainString = [](const nvcc::RawToken &Each) {
    return tok::isStringLiteral(Each.Kind) && Each.Text.ends_with("\"") &&
           !Each.Text.split('"').first.ends_with("R");
  };
  return &Token != Statement.begin() && IsPlainString(Token) &&
         IsPlainString(*std::prev(&Token));
}

/// The tokens with a blank only between two words. Of a long statement the
/// start is kept, and a hash stands for the rest.
static std::string spell(Tokens Statement, bool JoinStrings) {
  auto IsWordy = [](char Byte) { return isAlnum(Byte) || Byte == '_'; };
  std::string Code;
  for (const nvcc::RawToken &Token : Statement) {
    // A token at the start of a continued line takes in the backslash.
    StringRef Text = Token.Text.ltrim("\\\r\n");
    if (JoinStrings && continuesString(Token, Statement)) {
      Code.pop_back();
      Text = Text.split('"').second;
    } else if (!Code.empty() && IsWordy(Code.back()) && !Text.empty() &&
               IsWordy(Text.front())) {
      Code += ' ';
    }
    copy_if(Text, std::back_inserter(Code), [](char C) { return C != '\r'; });
  }
  if (Code.size() <= Longest)
    return Code;
  return Code.substr(0, Longest) + "..." + hashOf(Code, 8);
}

std::string withStringsJoined(const std::string &Code) {
  if (Code.size() > Longest || !StringRef(Code).contains("\"\""))
    return Code;
  return spell(nvcc::rawTokens(Code), /*JoinStrings=*/true);
}

/// The name that \p Head declares as a function, or "".
static StringRef functionName(Tokens Head) {
  static constexpr StringLiteral NoNames[] = {"alignas", "decltype", "sizeof"};
  for (size_t I = 1; I < Head.size(); ++I)
    if (const StringRef Word = Head[I - 1].Text;
        Head[I].Kind == tok::l_paren &&
        Head[I - 1].Kind == tok::raw_identifier &&
        !is_contained(NoNames, Word) &&
        !(Word.starts_with("__") && Word.ends_with("__")))
      return Word;
  return "";
}

namespace {

class Splitter {
public:
  Splitter(StringRef Text, std::vector<StatementIndex::Statement> &Out)
      : Text(Text), Out(Out) {}
  void run(Tokens All);

private:
  struct Scope {
    StringRef Function;
    unsigned Braces = 0; ///< Those that are open within it.
  };

  void directive(Tokens Line);
  void code(Tokens Rest);
  void emit(Tokens Statement);

  StringRef Text;
  std::vector<StatementIndex::Statement> &Out;
  Scope Here;
  std::vector<Scope> AtConditionals;
  StringMap<unsigned> Repeats;
};

} // namespace

void Splitter::emit(Tokens Statement) {
  if (Statement.empty())
    return;
  auto OffsetOf = [&](const nvcc::RawToken &Token) -> unsigned {
    return Token.Text.data() - Text.data();
  };
  StatementIndex::Statement &Next = Out.emplace_back();
  Next.Begin = OffsetOf(Statement[0]);
  Next.Code = spell(Statement, /*JoinStrings=*/true);
  Next.Function = Here.Function;
  Next.Repeat = Repeats[Next.Function + " " + Next.Code]++;
  for (const nvcc::RawToken &Token : Statement)
    if (continuesString(Token, Statement))
      Next.Continuations.push_back(OffsetOf(Token));
  if (!Next.Continuations.empty())
    Next.SplitCode = spell(Statement, /*JoinStrings=*/false);
}

/// The number of tokens in the statement that starts \p Rest. The head of an
/// `if` or a loop is a statement of its own, so braces can come and go.
static size_t statementSize(Tokens Rest) {
  const StringRef First = Rest.front().Text;
  if (First == "}" || First == "else" || First == "do")
    return 1;
  const bool IsHead = First == "if" || First == "while" || First == "for";
  int Depth = 0;
  for (const auto [I, Token] : enumerate(Rest)) {
    if (Token.Kind == tok::l_brace || Token.Kind == tok::r_brace ||
        (Token.Kind == tok::semi && !IsHead))
      return I;
    Depth += Token.Kind == tok::l_paren;
    if (Token.Kind == tok::r_paren && --Depth == 0 && IsHead)
      return I + 1;
  }
  return Rest.size();
}

void Splitter::code(Tokens Rest) {
  while (!Rest.empty()) {
    const Tokens Statement = Rest.take_front(statementSize(Rest));
    const nvcc::RawToken &First = Rest.front();
    Rest = Rest.drop_front(std::max<size_t>(Statement.size(), 1));
    if (Here.Function.empty() && !Rest.empty() && Rest[0].Kind == tok::l_brace)
      Here.Function = functionName(Statement);
    emit(Statement);
    if (First.Kind == tok::l_brace && !Here.Function.empty())
      ++Here.Braces;
    else if (First.Kind == tok::r_brace && Here.Braces > 1)
      --Here.Braces;
    else if (First.Kind == tok::r_brace)
      Here = {};
  }
}

void Splitter::directive(Tokens Line) {
  const StringRef Name = Line.size() > 1 ? Line[1].Text : "";
  if (Name == "define" && Line.size() > 2) {
    const Scope Outer = std::exchange(Here, {Line[2].Text, 1});
    code(Line);
    Here = Outer;
    return;
  }
  emit(Line);
  // Each arm of a conditional may open the same brace.
  if (Name.starts_with("if"))
    AtConditionals.push_back(Here);
  else if (Name.starts_with("el") && !AtConditionals.empty())
    Here = AtConditionals.back();
  else if (Name == "endif" && !AtConditionals.empty())
    AtConditionals.pop_back();
}

void Splitter::run(Tokens All) {
  while (!All.empty()) {
    const Tokens Stretch = nvcc::takeStretch(All);
    if (Stretch[0].Kind == tok::hash)
      directive(Stretch);
    else
      code(Stretch);
  }
}

StatementIndex::StatementIndex(const std::string &Text) : Statements(1) {
  Splitter(Text, Statements).run(nvcc::rawTokens(Text));
  for (const Statement &Each : Statements)
    Functions.insert(Each.Function);
}

const StatementIndex::Statement &StatementIndex::at(unsigned Offset) const {
  return *std::prev(partition_point(
      Statements, [&](const Statement &S) { return S.Begin <= Offset; }));
}

bool StatementIndex::stillHas(const Identity &Old) const {
  return any_of(Statements, [&](const Statement &Each) {
    if (Each.Function != Old.Function ||
        !StringRef(Each.Code).contains(Old.Code))
      return false;
    const Identity Now = identify(Each.Begin);
    return Now.Before == Old.Before && Now.After == Old.After;
  });
}

Identity StatementIndex::identify(unsigned Offset) const {
  const Statement &Found = at(Offset);
  const size_t Index = &Found - Statements.data();
  auto Neighbour = [&](size_t I) {
    if (I >= Statements.size())
      return hashOf("", 4);
    const Statement &Near = Statements[I];
    return hashOf(Near.SplitCode.empty() ? Near.Code : Near.SplitCode, 4);
  };
  return {Found.Function, Found.Code, Neighbour(Index - 1),
          Neighbour(Index + 1), Found.SplitCode};
}

} // namespace cudatidy::report
