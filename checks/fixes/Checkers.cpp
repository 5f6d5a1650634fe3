#include "checks/fixes/Checkers.h"
#include "analysis/syntax/StatusFaults.h"
#include "analysis/syntax/Usage.h"
#include "checks/fixes/Availability.h"

namespace cudatidy {

static bool isWordOf(StringRef Word, models::Library Of) {
  return llvm::is_contained(llvm::split(models::wordsOf(Of), ' '), Word);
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

void Checkers::findUses() {
  const ASTContext &Context = Code.context();
  const SourceManager &Sources = Context.getSourceManager();
  Usages How;
  for (const FunctionDecl *Function : Code.functions())
    for (const CallExpr *Call : Code.callsIn(Function)) {
      const auto *Inner = dyn_cast_or_null<CallExpr>(
          Call->getNumArgs() ? Call->getArg(0)->IgnoreParenImpCasts()
                             : nullptr);
      const FunctionDecl *Callee = calleeOf(Call);
      if (Inner && Callee && Call->getBeginLoc().isFileID() &&
          Callee->getMinRequiredArguments() <= 1 && Callee->getIdentifier() &&
          How.of(Call, Function) == Usage::Dropped)
        Uses[{libraryOf(Inner), Callee->getName().str()}].push_back(
            Call->getBeginLoc());
      if (libraryOf(Call) != models::Library::None &&
          macroAround(Call, Context).isValid() &&
          How.of(Call, Function) == Usage::Used)
        Uses[{libraryOf(Call),
              Lexer::getSourceText(
                  CharSourceRange::getTokenRange(
                      Sources.getExpansionLoc(Call->getRParenLoc())),
                  Sources, Context.getLangOpts())
                  .str()}]
            .push_back(Call->getRParenLoc());
    }
}

/// Whether a macro tests this status itself, or hands it to a function that
/// takes one.
bool Checkers::mentions(const MacroInfo *Macro, models::Library Of) const {
  bool UsesArgument = false, Tests = false;
  for (const Token &Each : Macro->tokens()) {
    const IdentifierInfo *Word = Each.getIdentifierInfo();
    if (!Word)
      continue;
    UsesArgument |= Macro->getParameterNum(Word) == 0;
    // One that asks for the last error takes a message.
    if (models::LastErrorCall.starts_with(Word->getName().str() + "("))
      return false;
    Tests |= models::wordsOf(Of).ends_with(" " + Word->getName().str());
    for (const FunctionDecl *Function : functionsNamed(Word, Code.context()))
      Tests |=
          Code.isUserCode(Function) && Function->getNumParams() > 0 &&
          models::statusLibrary(Function->getParamDecl(0)->getType()) == Of &&
          Function->getReturnType()->isVoidType();
  }
  return UsesArgument && Tests;
}

std::vector<std::string> Checkers::namedFor(models::Library Of) const {
  std::vector<std::string> Names;
  for (const StringRef Entry : llvm::split(Named, ';')) {
    const auto [Type, Name] = Entry.rsplit('=');
    if (Name.empty() ? Of == models::Library::Runtime && !Type.trim().empty()
                     : isWordOf(Type.trim(), Of))
      Names.emplace_back(Name.empty() ? Type.trim() : Name.trim());
  }
  return Names;
}

/// The option's names, then what is used most, then what is only defined.
std::vector<std::string> Checkers::candidatesFor(models::Library Of) {
  std::vector<std::string> Names = namedFor(Of);
  if (!std::exchange(HasUses, true))
    findUses();
  std::vector<std::pair<int, std::string>> Ranked;
  for (const auto &[Key, Places] : Uses)
    if (Key.first == Of)
      Ranked.emplace_back(-static_cast<int>(Places.size()), Key.second);
  for (const auto &Entry : PP.macros(false))
    if (const MacroInfo *Macro = PP.getMacroInfo(Entry.first);
        Macro && Macro->getNumParams() == 1 &&
        Code.isUserCode(Macro->getDefinitionLoc()) && mentions(Macro, Of))
      Ranked.emplace_back(0, Entry.first->getName());
  llvm::sort(Ranked);
  llvm::append_range(Names, llvm::make_second_range(Ranked));
  return Names;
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

/// Whether the parsed build has \p Name at \p Loc.
bool Checkers::isDeclaredAt(StringRef Name, SourceLocation Loc) const {
  const IdentifierInfo *Word = PP.getIdentifierInfo(Name);
  if (const MacroInfo *Macro = macroAt(Word, Loc, PP))
    return Code.isUserCode(Macro->getDefinitionLoc());
  return llvm::any_of(functionsNamed(Word, Code.context()),
                      [&](const FunctionDecl *Function) {
                        return precedes(Function->getFirstDecl()->getEndLoc(),
                                        Loc, PP.getSourceManager());
                      });
}

/// A file that uses a checker already has all that the checker needs.
bool Checkers::isKnownAt(const Checker &With, SourceLocation Loc,
                         models::Library Of) {
  std::vector<SourceLocation> UsedHere = Uses[{Of, With.Name}];
  llvm::erase_if(UsedHere, [&](SourceLocation Use) {
    return Text.fileOf(Use) != Text.fileOf(Loc);
  });
  return llvm::all_of(With.Needs, [&](const auto &Need) {
    std::vector<SourceLocation> Witnesses = UsedHere;
    for (const SourceLocation Declaration : Need.second)
      if (precedes(Declaration, Loc, PP.getSourceManager()))
        Witnesses.push_back(Declaration);
    return isAlwaysKnown(Need.first, Witnesses, Loc, Text, Code);
  });
}

const Checker *Checkers::at(SourceLocation Loc, models::Library Of) {
  if (!Candidates.count(Of))
    Candidates[Of] = candidatesFor(Of);
  const Checker *Unproven = nullptr;
  for (const std::string &Name : Candidates[Of]) {
    if (!isDeclaredAt(Name, Loc))
      continue;
    const auto [Entry, IsNew] = Verdicts.try_emplace({Of, Name});
    std::optional<Checker> &Found = Entry->second;
    if (IsNew)
      Found = judgeChecker(
          Name, {Code, PP, Api, Of, llvm::is_contained(namedFor(Of), Name)},
          Text);
    if (!Found || !isKnownAt(*Found, Loc, Of))
      continue;
    if (Found->Is != Checker::Fitness::Unproven)
      return &*Found;
    Unproven = Unproven ? Unproven : &*Found;
  }
  return Unproven;
}

std::string Checkers::checked(StringRef Call, SourceLocation Loc) {
  const Checker *Found = at(Loc, models::Library::Runtime);
  return Found ? formatv("{0}({1});", Found->Name, Call).str()
               : (Call + ";").str();
}

} // namespace cudatidy
