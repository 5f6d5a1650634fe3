#include "analysis/models/ptx/Program.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace cudatidy::ptx {

static auto modifiersOf(StringRef Name) {
  return llvm::split(Name.split('.').second, '.');
}

bool Instruction::has(StringRef Modifier) const {
  for (StringRef Each : modifiersOf(Name))
    if (Each.consume_front(Modifier) && (Each.empty() || Each.front() == ':'))
      return true;
  return false;
}

SmallVector<ScalarType, 2> Instruction::types() const {
  SmallVector<ScalarType, 2> Found;
  for (const StringRef Each : modifiersOf(Name))
    if (const std::optional<ScalarType> Named = typeNamed(Each))
      Found.push_back(*Named);
  return Found;
}

unsigned Instruction::countAfter(char Letter) const {
  for (const StringRef Each : modifiersOf(Name))
    if (Each.size() == 2 && Each[0] == Letter && llvm::isDigit(Each[1]))
      return Each[1] - '0';
  return 1;
}

namespace {

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}
  Program run();

private:
  /// A vector within an address is as deep as operands go.
  static constexpr unsigned MostNesting = 2;

  void skipSpace();
  bool take(StringRef Token) {
    skipSpace();
    return Rest.consume_front(Token);
  }
  bool isAt(StringRef Characters) {
    skipSpace();
    return Rest.empty() || Characters.contains(Rest.front());
  }
  StringRef word();
  Operand primary(unsigned Depth);
  Operand operand(unsigned Depth);
  std::vector<Operand> operands(unsigned Depth);
  void statement();

  StringRef Rest;
  Program Made;
  llvm::StringMap<size_t> Labels;
};

} // namespace

void Parser::skipSpace() {
  for (Rest = Rest.ltrim(); Rest.starts_with("//") || Rest.starts_with("/*");)
    Rest = Rest.split(Rest[1] == '/' ? "\n" : "*/").second.ltrim();
}

StringRef Parser::word() {
  skipSpace();
  size_t Length = 0;
  while (Length < Rest.size()) {
    if (Rest.substr(Length).starts_with("::"))
      Length += 2;
    else if (llvm::isAlnum(Rest[Length]) ||
             StringRef("_.$%=").contains(Rest[Length]))
      ++Length;
    else
      break;
  }
  const StringRef Found = Rest.take_front(Length);
  Rest = Rest.drop_front(Length);
  return Found;
}

Operand Parser::primary(unsigned Depth) {
  Operand Found;
  if (const bool IsList = take("{"); IsList || take("[")) {
    if (Depth >= MostNesting)
      return Found;
    Found.Parts = operands(Depth + 1);
    if (take(IsList ? "}" : "]"))
      Found.Is = IsList ? Operand::List : Operand::Address;
    return Found;
  }
  Found.IsNegated = take("!");
  const bool IsNegative = take("-");
  const StringRef Text = word();
  uint64_t Number = 0;
  if (Text.empty())
    return Found;
  if (llvm::isDigit(Text.front())) {
    if (!Text.rtrim('U').getAsInteger(0, Number))
      Found.Is = Operand::Constant;
    Found.Number = int64_t(IsNegative ? -Number : Number);
  } else if (IsNegative) {
    return Found;
  } else if (Text.front() == '%' &&
             !Text.drop_front().getAsInteger(10, Number)) {
    Found.Is = Operand::Argument;
    Found.Number = int64_t(Number);
  } else {
    Found.Is = Operand::Register;
    Found.Name = Text.ltrim('%');
  }
  return Found;
}

Operand Parser::operand(unsigned Depth) {
  constexpr llvm::StringLiteral Ends = ",;]}";
  Operand Found = primary(Depth);
  if (const bool IsPair = take("|"); IsPair || take("+")) {
    Found = {IsPair ? Operand::List : Operand::Sum, false, 0, {}, {Found}};
    do
      Found.Parts.push_back(primary(Depth));
    while (!IsPair && take("+"));
  }
  if (isAt(Ends))
    return Found;
  Rest = Rest.substr(Rest.find_first_of(Ends));
  return {};
}

std::vector<Operand> Parser::operands(unsigned Depth) {
  std::vector<Operand> Found;
  do
    Found.push_back(operand(Depth));
  while (take(","));
  return Found;
}

void Parser::statement() {
  Instruction Next;
  if (take("@"))
    Next.Predicate = primary(MostNesting);
  Next.Name = word();
  if (!Next.Name.empty() && take(":")) {
    Labels[Next.Name.ltrim('%')] = Made.Code.size();
    return;
  }
  if (!isAt(";}"))
    Next.Operands = operands(0);
  if (isAt(";}") && !Next.Name.contains('%'))
    Next.Does = lookUp(Next.Name, Next.Operands.size());
  else
    Rest = Rest.split(';').second;
  Made.Code.push_back(std::move(Next));
}

Program Parser::run() {
  while (!isAt(""))
    if (take("."))
      Rest = Rest.split(';').second;
    else if (!take("{") && !take("}") && !take(";"))
      statement();
  for (auto [Index, Each] : llvm::enumerate(Made.Code)) {
    if (Each.Does != Op::Branch)
      continue;
    // The label may be in another statement.
    const auto Label = Labels.find(Each.Operands[0].Name);
    if (Label == Labels.end()) {
      Each.Does = Op::Unfollowed;
      continue;
    }
    Each.Target = Label->second;
    Made.HasLoop |= Each.Target <= Index;
  }
  return std::move(Made);
}

Program parse(StringRef Text) { return Parser(Text).run(); }

} // namespace cudatidy::ptx
