#include "checks/fixes/Build.h"
#include "checks/fixes/Edits.h"

namespace cudatidy {

constexpr llvm::StringLiteral SomeText = "\"\"";

Build::Macro Build::macroOf(const Directive &Definition) {
  Macro Made{Definition.IsFunctionLike};
  ArrayRef<std::string> Rest = ArrayRef(Definition.Operands).drop_front();
  for (StringRef Last; Made.IsFunctionLike && !Rest.empty() && Last != ")";) {
    const StringRef Word = Rest.consume_front();
    Made.IsVariadic |= Word == "...";
    if (Word == "..." && !isValidAsciiIdentifier(Last))
      Made.Parameters.emplace_back("__VA_ARGS__");
    else if (isValidAsciiIdentifier(Word))
      Made.Parameters.emplace_back(Word);
    Last = Word;
  }
  Made.Body = Rest;
  return Made;
}

Build::Macro Build::macroOf(const MacroInfo &Definition) const {
  Macro Made{Definition.isFunctionLike(), Definition.isVariadic()};
  for (const IdentifierInfo *Parameter : Definition.params())
    Made.Parameters.emplace_back(Parameter->getName());
  for (const Token &Each : Definition.tokens())
    Made.Body.push_back(Text.preprocessor().getSpelling(Each));
  if (Definition.isBuiltinMacro())
    Made.Body.emplace_back(SomeText);
  return Made;
}

/// The first alternative is the parsed build's.
size_t Build::choose(size_t Count) {
  const size_t Chosen = Ways.choose(Count);
  IsParsedOne &= Chosen == 0;
  return Chosen;
}

const std::optional<Build::Macro> &Build::definitionOf(StringRef Name) {
  const auto [Entry, IsNew] = Chosen.try_emplace(Name);
  if (!IsNew || !isValidAsciiIdentifier(Name))
    return Entry->second;
  const Preprocessor &PP = Text.preprocessor();
  const IdentifierInfo *Word = PP.getIdentifierInfo(Name);
  const MacroDirective *History = PP.getLocalMacroDirectiveHistory(Word);
  const MacroInfo *Latest = History ? History->getMacroInfo() : nullptr;
  std::vector<std::optional<Macro>> All(1);
  if (Latest)
    All.front() = macroOf(*Latest);
  const bool IsUsers = Latest && Code.isUserCode(Latest->getDefinitionLoc());
  // The system's constants mean the same in every build, and so do its names
  // where a port renames them: `#define cudaSuccess hipSuccess`.
  const bool IsFixed =
      Latest
          ? !IsUsers && Latest->isObjectLike()
          : Word->isKeyword(PP.getLangOpts()) ||
                llvm::any_of(
                    Code.context().getTranslationUnitDecl()->lookup(Word),
                    [&](const Decl *Each) { return !Code.isUserCode(Each); });
  if (!IsFixed)
    for (const Directive *Each : Text.definitionsOf(Name))
      if (Macro Other = macroOf(*Each); !llvm::is_contained(All, Other))
        All.emplace_back(std::move(Other));
  if (IsUsers)
    Expanded.insert(Name);
  return Entry->second = All[choose(All.size())];
}

Words Build::substitute(const Macro &Used, std::vector<Words> Arguments) {
  const size_t Count = Used.Parameters.size();
  for (; Used.IsVariadic && Arguments.size() > Count; Arguments.pop_back()) {
    Words &Rest = Arguments[Arguments.size() - 2];
    Rest.emplace_back(",");
    llvm::append_range(Rest, Arguments.back());
  }
  if ((Used.IsVariadic && Arguments.size() + 1 == Count) ||
      (Count == 0 && Arguments == std::vector<Words>(1)))
    Arguments.resize(Count);
  if ((IsBroken |= Arguments.size() != Count))
    return {};

  Words Out;
  StringRef Last;
  for (const std::string &Word : Used.Body) {
    const StringRef Before = std::exchange(Last, Word);
    if (Word == "#" || Word == "##")
      continue;
    Words Part = {Word};
    if (const auto Parameter = llvm::find(Used.Parameters, Word);
        Parameter != Used.Parameters.end())
      Part = Before == "#" ? Words{SomeText.str()}
                           : Arguments[Parameter - Used.Parameters.begin()];
    if (Before == "##" && !Out.empty() && !Part.empty() && Out.back() != ",") {
      Part.front() = Out.back() + Part.front();
      Out.pop_back();
    }
    llvm::append_range(Out, Part);
  }
  return Out;
}

Words Build::expand(ArrayRef<std::string> Given) {
  constexpr unsigned MaxExpansions = 256;
  // The next word is the last. A macro is not expanded within itself, so each
  // is listed with the number of words that follow its expansion.
  Words Out, Pending(Given.rbegin(), Given.rend());
  std::vector<std::pair<std::string, size_t>> Open;
  auto Take = [&] {
    std::string Word = std::move(Pending.back());
    Pending.pop_back();
    return Word;
  };
  while (!Pending.empty() && !IsBroken) {
    while (!Open.empty() && Pending.size() <= Open.back().second)
      Open.pop_back();
    const std::string Word = Take();
    const std::optional<Macro> &Used = definitionOf(Word);
    if (!Used || llvm::is_contained(llvm::make_first_range(Open), Word) ||
        (Used->IsFunctionLike && (Pending.empty() || Pending.back() != "("))) {
      Out.push_back(Word);
      continue;
    }
    IsBroken = ++Expansions > MaxExpansions;
    std::vector<Words> Arguments;
    for (int Depth = 0; Used->IsFunctionLike && !Pending.empty();) {
      const std::string Next = Take();
      Depth += (Next == "(") - (Next == ")");
      if (Depth == 0)
        break;
      if (Arguments.empty() || (Depth == 1 && Next == ","))
        Arguments.emplace_back();
      else
        Arguments.back().push_back(Next);
    }
    for (Words &Argument : Arguments)
      Argument = expand(Argument);
    const Words Replacement = substitute(*Used, std::move(Arguments));
    Open.emplace_back(Word, Pending.size());
    llvm::append_range(Pending, llvm::reverse(Replacement));
  }
  return Out;
}

/// Takes the directive that \p Rest begins with off it, and gives its name.
static std::optional<StringRef> takeDirective(ArrayRef<Token> &Rest) {
  if (Rest.front().isNot(tok::hash))
    return std::nullopt;
  const ArrayRef<Token> Line =
      Rest.drop_front().take_until(std::mem_fn(&Token::isAtStartOfLine));
  Rest = Rest.drop_front(1 + Line.size());
  return !Line.empty() && Line.front().is(tok::raw_identifier)
             ? Line.front().getRawIdentifier()
             : "";
}

/// Takes the arms of a group off \p Rest, which follows the group's `#if`.
static std::vector<ArrayRef<Token>> takeArms(ArrayRef<Token> &Rest) {
  std::vector<ArrayRef<Token>> Arms;
  const Token *Begin = Rest.begin();
  bool HasElse = false;
  for (int Depth = 1; Depth > 0 && !Rest.empty();) {
    const Token *End = Rest.begin();
    const std::optional<StringRef> Name = takeDirective(Rest);
    if (!Name) {
      Rest.consume_front();
      continue;
    }
    if (Depth == 1 && (Name->starts_with("el") || Name == "endif")) {
      Arms.emplace_back(std::exchange(Begin, Rest.begin()), End);
      HasElse |= Name == "else";
    }
    Depth += Name->starts_with("if") - (Name == "endif");
  }
  if (!HasElse)
    Arms.emplace_back();
  return Arms;
}

/// \p Parsed holds the tokens that the syntax tree has.
void Build::chooseArms(ArrayRef<Token> Tokens,
                       const llvm::DenseSet<SourceLocation> &Parsed,
                       Words &Out) {
  while (!Tokens.empty()) {
    const std::optional<StringRef> Name = takeDirective(Tokens);
    if (!Name) {
      Out.push_back(Text.preprocessor().getSpelling(Tokens.consume_front()));
    } else if (Name->starts_with("if")) {
      std::vector<ArrayRef<Token>> Arms = takeArms(Tokens);
      if (const auto Active =
              llvm::find_if(Arms,
                            [&](ArrayRef<Token> Arm) {
                              return llvm::any_of(Arm, [&](const Token &Each) {
                                return Parsed.contains(Each.getLocation());
                              });
                            });
          Active != Arms.end())
        std::iter_swap(Arms.begin(), Active);
      else
        Arms.emplace(Arms.begin());
      chooseArms(Arms[choose(Arms.size())], Parsed, Out);
    }
  }
}

Words Build::bodyOf(const FunctionDecl *Definition) {
  const std::vector<Token> Tokens =
      tokensOf(Definition->getBody(), Code.context());
  IsBroken |= Tokens.empty();
  Words Body;
  chooseArms(Tokens, parsedTokensOf(Definition), Body);
  return expand(Body);
}

} // namespace cudatidy
