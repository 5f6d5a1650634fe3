#include "analysis/models/Script.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace cudatidy::models {

static constexpr llvm::StringLiteral GhostNames[] = {
    "pointer", "extent", "space",      "device",  "stream", "shape",
    "strides", "dtype",  "contiguous", "defined", "engaged"};

StringRef nameOf(Ghost Field) { return GhostNames[static_cast<int>(Field)]; }

namespace {

using P = Primitive;

struct Word {
  llvm::StringLiteral Name;
  Primitive Is;
  /// Empty for a word that takes no brackets.
  std::optional<unsigned> Operands;
};

constexpr Word Words[] = {{"this", P::This, {}},
                          {"result", P::Result, {}},
                          {"thread", P::Thread, {}},
                          {"element", P::Element, {}},
                          {"unknown", P::Unknown, {}},
                          {"if", P::If, 3},
                          {"or", P::Or, 2},
                          {"done", P::Done, 1},
                          {"allocate", P::Allocate, 1},
                          {"fill", P::Fill, 1},
                          {"release", P::Release, 1},
                          {"escape", P::Escape, 1},
                          {"resident", P::Resident, 1},
                          {"forget", P::Forget, 1},
                          {"unseen", P::Unseen, 0},
                          {"wait", P::Wait, 1},
                          {"check", P::Check, 1},
                          {"list", P::List, 1},
                          {"reshape", P::Reshape, 2},
                          {"rank", P::Rank, 1},
                          {"size", P::Size, 2},
                          {"stride", P::Stride, 2},
                          {"count", P::Count, 1},
                          {"itemsize", P::ItemSize, 1},
                          {"storage", P::Storage, 1},
                          {"data", P::Data, 1},
                          {"layout", P::Layout, 1},
                          {"axes", P::Axes, 1}};

/// From the loosest to the tightest.
constexpr std::pair<llvm::StringLiteral, Primitive> Operators[] = {
    {"==", P::Equal}, {"<", P::Less}, {"+", P::Add}, {"*", P::Multiply}};

/// Stops at the first error, after which what it returns means nothing.
class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}

  llvm::Expected<Script> script() {
    Script Statements;
    while (!Rest.trim().empty()) {
      Statements.push_back(statement());
      if (!take(";") && !Rest.empty())
        fail("';'");
    }
    if (!Problem.empty())
      return llvm::createStringError(Problem);
    return Statements;
  }

private:
  /// A statement has few operators, and both this and the engine recurse.
  static constexpr unsigned MostTerms = 100;

  void fail(StringRef Wanted) {
    if (Problem.empty())
      Problem =
          ("expected " + Wanted + " at '" + Rest.take_front(20) + "'").str();
    Rest = "";
  }
  bool take(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }
  void expect(StringRef Token) {
    if (!take(Token))
      fail(("'" + Token + "'").str());
  }
  StringRef nextName() {
    Rest = Rest.ltrim();
    return Rest.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
  }
  void countTerm() {
    if (++Terms > MostTerms)
      fail("a shorter statement");
  }

  Formula statement() {
    Terms = 0;
    Formula Left = binary(0);
    if (!take("="))
      return Left;
    if (!llvm::is_contained({P::Field, P::This, P::Result}, Left.Is))
      fail("a field, 'this' or 'result' before the '='");
    return {P::Assign, 0, "", {}, {std::move(Left), binary(0)}};
  }

  Formula binary(size_t Level) {
    if (Level == std::size(Operators))
      return fields();
    Formula Left = binary(Level + 1);
    while (take(Operators[Level].first))
      Left = {Operators[Level].second, 0, "", {}, {Left, binary(Level + 1)}};
    return Left;
  }

  Formula fields() {
    Formula Object = primary();
    while (take(".")) {
      countTerm();
      const StringRef Name = nextName();
      if (!take(Name) || Name.empty())
        fail("a field");
      Object = {P::Field, 0, Name.str(), {}, {Object}};
      if (const auto *Found = llvm::find(GhostNames, Name);
          Found != std::end(GhostNames))
        Object.Field = Ghost(Found - GhostNames);
    }
    return Object;
  }

  Formula primary() {
    countTerm();
    Formula Made{take("$") ? P::Argument : P::Number};
    if (!Rest.consumeInteger(10, Made.Number))
      return Made;
    const Word *Found = llvm::find_if(
        Words, [&](const Word &Each) { return Each.Name == nextName(); });
    if (Made.Is == P::Argument || Found == std::end(Words)) {
      fail("a number, an argument or a known word");
      return Made;
    }
    take(Found->Name);
    Made.Is = Found->Is;
    if (!Found->Operands)
      return Made;
    expect("(");
    for (unsigned I = 0; I < Found->Operands; ++I) {
      if (I > 0)
        expect(",");
      Made.Operands.push_back(binary(0));
    }
    expect(")");
    return Made;
  }

  StringRef Rest;
  std::string Problem;
  unsigned Terms = 0;
};

} // namespace

llvm::Expected<Script> parseScript(StringRef Text) {
  return Parser(Text).script();
}

const Script &scriptOf(StringRef Text) {
  static thread_local llvm::StringMap<Script> Parsed;
  const auto [Entry, IsNew] = Parsed.try_emplace(Text);
  if (IsNew)
    Entry->second = llvm::cantFail(parseScript(Text));
  return Entry->second;
}

} // namespace cudatidy::models
