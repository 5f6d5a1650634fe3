#include "checks/fixes/Directives.h"
#include "clang/Lex/HeaderSearch.h"

namespace cudatidy {

namespace scan = dependency_directives_scan;

OptionalFileEntryRef Directives::fileOf(SourceLocation Loc) const {
  const SourceManager &Sources = PP.getSourceManager();
  return Sources.getFileEntryRefForID(
      Sources.getFileID(Sources.getExpansionLoc(Loc)));
}

OptionalFileEntryRef Directives::resolve(StringRef Spelled,
                                         FileEntryRef Includer) const {
  const bool IsAngled = Spelled.starts_with("<");
  if (Spelled.size() < 3 || (!IsAngled && !Spelled.starts_with("\"")))
    return std::nullopt;
  HeaderSearch &Search = PP.getHeaderSearchInfo();
  // The search expects a record of the includer, which it may never have met.
  Search.getFileInfo(Includer);
  const OptionalFileEntryRef Found = Search.LookupFile(
      Spelled.drop_front().drop_back(), SourceLocation(), IsAngled, nullptr,
      nullptr, {{Includer, Includer.getDir()}}, nullptr, nullptr, nullptr,
      nullptr, nullptr, nullptr, /*SkipCache=*/false,
      /*BuildSystemModule=*/false, /*OpenFile=*/false);
  return Found && !SrcMgr::isSystem(Search.getFileDirFlavor(*Found))
             ? Found
             : std::nullopt;
}

void Directives::read(FileEntryRef File, StringRef Text,
                      std::vector<Directive> &Out) {
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Scanned;
  if (scanSourceForDependencyDirectives(Text, Tokens, Scanned))
    return;
  for (const scan::Directive &Each : Scanned) {
    if (Each.Tokens.size() < 2)
      continue;
    Directive &Made =
        Out.emplace_back(Directive{Each.Kind, Each.Tokens[0].Offset});
    const ArrayRef<scan::Token> Operands = Each.Tokens.drop_front(2);
    for (const scan::Token &Operand : Operands)
      // A token at the start of a continued line begins with the continuation.
      if (Operand.isNot(tok::eod))
        Made.Operands.emplace_back(
            Text.substr(Operand.Offset, Operand.Length).ltrim("\\\r\n"));
    Made.IsFunctionLike = Operands.size() > 1 && Operands[1].is(tok::l_paren) &&
                          Operands[1].Offset == Operands[0].getEnd();
    if (Each.Kind == scan::pp_include && !Made.Operands.empty())
      Made.Included = resolve(Made.Operands.front(), File);
  }
  for (const Directive &Each : Out)
    if (Each.Kind == scan::pp_define && !Each.Operands.empty())
      Definitions[Each.Operands.front()].push_back(&Each);
}

ArrayRef<Directive> Directives::of(FileEntryRef File) {
  const auto [Entry, IsNew] = Files.try_emplace(&File.getFileEntry());
  if (!IsNew)
    return Entry->second;
  SourceManager &Sources = PP.getSourceManager();
  // The main file may come from an editor, and a header may have changed since
  // it was parsed.
  if (Sources.isMainFile(File.getFileEntry()))
    read(File, Sources.getBufferData(Sources.getMainFileID()), Entry->second);
  else if (const auto Text = PP.getFileManager().getBufferForFile(
               File.getName(), /*isVolatile=*/true))
    read(File, (*Text)->getBuffer(), Entry->second);
  return Entry->second;
}

void Directives::readWithIncludes(OptionalFileEntryRef File) {
  if (File && Followed.insert(&File->getFileEntry()).second)
    for (const Directive &Each : of(*File))
      readWithIncludes(Each.Included);
}

std::vector<const Directive *> Directives::definitionsOf(StringRef Name) {
  const SourceManager &Sources = PP.getSourceManager();
  readWithIncludes(Sources.getFileEntryRefForID(Sources.getMainFileID()));
  for (const MacroDirective *Each =
           PP.getLocalMacroDirectiveHistory(PP.getIdentifierInfo(Name));
       Each; Each = Each->getPrevious())
    if (const OptionalFileEntryRef File = fileOf(Each->getLocation()))
      std::ignore = of(*File);
  return Definitions.lookup(Name);
}

} // namespace cudatidy
