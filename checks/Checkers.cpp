#include "checks/Checkers.h"
#include "analysis/host/StatusFaults.h"
#include "analysis/host/Usage.h"

namespace cudatidy {

int evaluationsOf(const IdentifierInfo *Parameter, const MacroInfo *Macro) {
  int Count = 0;
  bool IsQuoted = false;
  for (const Token &Each : Macro->tokens()) {
    Count += !IsQuoted && Each.getIdentifierInfo() == Parameter;
    IsQuoted = Each.is(tok::hash);
  }
  return Count;
}

static bool isWordOf(StringRef Word, api::Library Of) {
  return llvm::is_contained(llvm::split(api::wordsOf(Of), ' '), Word);
}

/// The functions at file level that go by \p Name.
static SmallVector<const FunctionDecl *, 2>
functionsNamed(const IdentifierInfo *Name, const ASTContext &Context) {
  SmallVector<const FunctionDecl *, 2> Found;
  for (const NamedDecl *Each : Context.getTranslationUnitDecl()->lookup(Name))
    if (const FunctionDecl *Function = Each->getAsFunction())
      Found.push_back(Function);
  return Found;
}

void Checkers::countUses() {
  const ASTContext &Context = Code.context();
  const SourceManager &Sources = Context.getSourceManager();
  host::Usages How;
  for (const FunctionDecl *Function : Code.functions())
    for (const CallExpr *Call : Code.callsIn(Function)) {
      const auto *Inner = dyn_cast_or_null<CallExpr>(
          Call->getNumArgs() ? Call->getArg(0)->IgnoreParenImpCasts()
                             : nullptr);
      const FunctionDecl *Callee = calleeOf(Call);
      if (Inner && Callee && Call->getBeginLoc().isFileID() &&
          Callee->getMinRequiredArguments() <= 1 && Callee->getIdentifier() &&
          How.of(Call, Function) == host::Usage::Dropped)
        ++Uses[{host::libraryOf(Inner), Callee->getName().str()}];
      if (host::libraryOf(Call) != api::Library::None &&
          host::macroAround(Call, Context).isValid() &&
          How.of(Call, Function) == host::Usage::Used)
        ++Uses[{host::libraryOf(Call),
                Lexer::getSourceText(
                    CharSourceRange::getTokenRange(
                        Sources.getExpansionLoc(Call->getRParenLoc())),
                    Sources, Context.getLangOpts())
                    .str()}];
    }
}

/// Whether a macro tests this status itself, or hands it to a function that
/// takes one.
bool Checkers::mentions(const MacroInfo *Macro, api::Library Of) const {
  bool UsesArgument = false, Tests = false;
  for (const Token &Each : Macro->tokens()) {
    const IdentifierInfo *Word = Each.getIdentifierInfo();
    if (!Word)
      continue;
    UsesArgument |= Macro->getParameterNum(Word) == 0;
    // One that asks for the last error takes a message.
    if (api::LastErrorCall.starts_with(Word->getName().str() + "("))
      return false;
    Tests |= api::wordsOf(Of).ends_with(" " + Word->getName().str());
    for (const FunctionDecl *Function : functionsNamed(Word, Code.context()))
      Tests |= Code.isUserCode(Function) && Function->getNumParams() > 0 &&
               api::statusLibrary(Function->getParamDecl(0)->getType()) == Of &&
               Function->getReturnType()->isVoidType();
  }
  return UsesArgument && Tests;
}

/// The option's names, then what is used most, then what is only defined.
std::vector<std::string> Checkers::candidatesFor(api::Library Of) {
  std::vector<std::string> Names;
  for (const StringRef Entry : llvm::split(Named, ';')) {
    const auto [Type, Name] = Entry.rsplit('=');
    if (Name.empty() ? Of == api::Library::Runtime && !Type.trim().empty()
                     : isWordOf(Type.trim(), Of))
      Names.emplace_back(Name.empty() ? Type.trim() : Name.trim());
  }
  if (!std::exchange(Counted, true))
    countUses();
  std::vector<std::pair<int, std::string>> Ranked;
  for (const auto &[Key, Count] : Uses)
    if (Key.first == Of)
      Ranked.emplace_back(-static_cast<int>(Count), Key.second);
  for (const auto &Entry : PP.macros(false))
    if (const MacroInfo *Macro = PP.getMacroInfo(Entry.first);
        Macro && Macro->getNumParams() == 1 &&
        Code.isUserCode(Macro->getDefinitionLoc()) && mentions(Macro, Of))
      Ranked.emplace_back(0, Entry.first->getName());
  llvm::sort(Ranked);
  llvm::append_range(Names, llvm::make_second_range(Ranked));
  return Names;
}

static bool mayThrow(const FunctionDecl *Function, const Program &Code) {
  bool Throws = false;
  if (const FunctionDecl *Definition = Code.definitionOf(Function))
    walk(Definition, [&](const Stmt *Node) {
      Throws |= isa<CXXThrowExpr>(Node);
      return !Throws;
    });
  return Throws;
}

void Checkers::scan(const MacroInfo *Macro, Checker &Result,
                    unsigned Depth) const {
  constexpr unsigned MaxDepth = 4;
  const ArrayRef<Token> Tokens = Macro->tokens();
  for (auto [Index, Each] : llvm::enumerate(Tokens)) {
    const IdentifierInfo *Word = Each.getIdentifierInfo();
    if (!Word || Macro->getParameterNum(Word) >= 0)
      continue;
    Result.IsSafe &= !Each.isOneOf(tok::kw_return, tok::kw_goto, tok::kw_throw,
                                   tok::kw_break, tok::kw_continue);
    if (Index + 1 < Tokens.size() && Tokens[Index + 1].is(tok::equal)) {
      Result.Declares.emplace_back(Word->getName());
      // It assigns to a variable that this function may not have.
      Result.IsSafe &= Index > 0 && Tokens[Index - 1].getIdentifierInfo();
    }
    for (const FunctionDecl *Function : functionsNamed(Word, Code.context()))
      Result.IsSafe &= !mayThrow(Function, Code);
    if (const MacroInfo *Inner = PP.getMacroInfo(Word);
        Inner && Depth < MaxDepth && Code.isUserCode(Inner->getDefinitionLoc()))
      scan(Inner, Result, Depth + 1);
  }
}

/// Clang cannot order places in two precompiled headers of a chain. The earlier
/// one is given the higher numbers.
static bool precedes(SourceLocation A, SourceLocation B,
                     const SourceManager &Sources) {
  A = Sources.getExpansionLoc(A);
  if (Sources.isLoadedSourceLocation(A) && Sources.isLoadedSourceLocation(B) &&
      Sources.getUniqueLoadedASTFileID(A) !=
          Sources.getUniqueLoadedASTFileID(B))
    return B < A;
  return Sources.isBeforeInTranslationUnit(A, B);
}

static const MacroInfo *macroAt(const IdentifierInfo *Name, SourceLocation Loc,
                                const Preprocessor &PP) {
  const MacroDirective *Last = PP.getLocalMacroDirectiveHistory(Name);
  while (Last && Last->getLocation().isValid() &&
         !precedes(Last->getLocation(), Loc, PP.getSourceManager()))
    Last = Last->getPrevious();
  return Last && Last->isDefined() ? Last->getMacroInfo() : nullptr;
}

std::optional<Checker> Checkers::inspect(StringRef Name, SourceLocation Loc) {
  const IdentifierInfo *Word = PP.getIdentifierInfo(Name);
  const SourceManager &Sources = PP.getSourceManager();
  Checker Result{Name.str()};
  const MacroInfo *Macro = macroAt(Word, Loc, PP);
  if (!Macro) {
    for (const FunctionDecl *Function : functionsNamed(Word, Code.context()))
      if (precedes(Function->getFirstDecl()->getEndLoc(), Loc, Sources)) {
        Result.IsSafe = !mayThrow(Function, Code);
        return Result;
      }
    return std::nullopt;
  }
  if (Macro->getNumParams() != 1 || Macro->tokens_empty() ||
      !Code.isUserCode(Macro->getDefinitionLoc()))
    return std::nullopt;
  const Token &First = Macro->tokens().front();
  const bool IsExpression = llvm::none_of(
      Macro->tokens(), [](const Token &Each) { return Each.is(tok::semi); });
  Result.IsOneStatement =
      IsExpression
          ? !First.is(tok::kw_if)
          : First.is(tok::kw_do) && !Macro->tokens().back().is(tok::semi);
  scan(Macro, Result, 0);
  // Used twice in one scope, it would declare its variable twice.
  Result.IsSafe &= Result.Declares.empty() ||
                   First.isOneOf(tok::kw_do, tok::l_brace, tok::l_paren) ||
                   IsExpression;
  // It would make the call a second time, or not at all.
  return evaluationsOf(Macro->params().front(), Macro) == 1
             ? std::optional(Result)
             : std::nullopt;
}

std::optional<Checker> Checkers::at(SourceLocation Loc, api::Library Of) {
  if (!Candidates.count(Of))
    Candidates[Of] = candidatesFor(Of);
  for (const std::string &Name : Candidates[Of])
    if (std::optional<Checker> Found = inspect(Name, Loc))
      return Found;
  return std::nullopt;
}

std::string Checkers::checked(StringRef Call, SourceLocation Loc) {
  const std::optional<Checker> Found = at(Loc, api::Library::Runtime);
  return Found ? formatv("{0}({1});", Found->Name, Call).str()
               : (Call + ";").str();
}

} // namespace cudatidy
