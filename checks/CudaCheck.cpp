#include "checks/CudaCheck.h"
#include "analysis/models/Classes.h"
#include "checks/Story.h"
#include "llvm/Support/YAMLParser.h"

namespace cudatidy {

CudaCheck::CudaCheck(StringRef Name, ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Id(Name), Context(Context) {
  // These shape the analysis that all checks share, so they are only global.
  auto Names = [Context](StringRef Option) {
    if (llvm::StringSet<> *Known = Context->getOptionsCollector())
      Known->insert(Option);
    return Context->getOptions().CheckOptions.lookup(Option).Value;
  };
  models::UserFunctions &Named = ForAnalysis.Named;
  Named = {Names("CudaAllocators"), Names("CudaReleasers"),
           Names("CudaCheckers"), Names("CudaModels")};
  if (llvm::Error Failed = models::parseClassRows(Named.Models).takeError())
    configurationDiag("option 'CudaModels': %0")
        << llvm::toString(std::move(Failed));
  constexpr unsigned MostEffort = 100;
  unsigned &Effort = ForAnalysis.KernelEffort;
  if (const std::string Text = Names("CudaKernelEffort");
      !Text.empty() && (StringRef(Text).getAsInteger(10, Effort) ||
                        Effort < 1 || Effort > MostEffort)) {
    Effort = 1;
    configurationDiag(
        "option 'CudaKernelEffort' must be a number from 1 to %0, not '%1'")
        << MostEffort << Text;
  }
  const std::string Level = Names(MinSeverityOption);
  Least = severityNamed(Level).value_or(Severity::Low);
  if (!Level.empty() && !severityNamed(Level))
    configurationDiag("option '%0' must be high, medium or low, not '%1'")
        << MinSeverityOption << Level;
}

void CudaCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

// Every check sees the translation unit before the first one sees its end, so
// they all hold the same analysis, and the last to finish frees it.
void CudaCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  Shared = Analysis::of(*Result.Context, ForAnalysis);
}

void CudaCheck::onEndOfTranslationUnit() {
  if (Shared)
    examine(*Shared);
  Shared.reset();
  Causes.clear();
}

void CudaCheck::storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) {
  for (const auto &[Name, Value] : Declared)
    Options.store(Map, Name, Value);
}

void CudaCheck::report(const Finding &Found) {
  const Program &Code = Shared->program();
  const SourceLocation Loc = Code.writtenAt(Found.Messages.front().Loc);
  if (!Code.isUserCode(Loc) ||
      !Causes.insert(Found.Cause.isValid() ? Found.Cause : Loc).second)
    return;
  const Severity Rated =
      std::min(Found.Level.value_or(usualSeverityOf(Id)), Found.Ceiling);
  if (Rated < Least)
    return;
  const Story Told(Found, Code);
  const SourceManager &Sources = Code.context().getSourceManager();
  if (const auto File = Sources.getFileEntryRefForID(Sources.getFileID(Loc)))
    remember({Id, Sources.getFileManager().getCanonicalName(*File),
              Sources.getSpellingLineNumber(Loc), Found.Messages.front().Text},
             {Rated, Told.flow(), Found.Touched});
  DiagnosticIDs::Level Level = DiagnosticIDs::Warning;
  for (const Finding::Message &Message : Told.messages()) {
    diag(Code.writtenAt(Message.Loc), "%0", Level)
        << Message.Text << ArrayRef<FixItHint>(Message.Fix);
    Level = DiagnosticIDs::Note;
  }
}

bool CudaCheck::flagOption(StringRef Name, bool Default) {
  // The symbol of the overload for bool depends on which compiler built LLVM.
  const std::string Text = textOption(Name, Default ? "true" : "false");
  const std::optional<bool> Value =
      Text == "0" || Text == "1" ? Text == "1" : llvm::yaml::parseBool(Text);
  if (!Value)
    configurationDiag("option '%0' must be true or false, not '%1'")
        << Name << Text;
  return Value.value_or(Default);
}

std::string CudaCheck::textOption(StringRef Name, StringRef Default) {
  return Declared.emplace_back(Name, Options.getLocalOrGlobal(Name, Default))
      .second;
}

bool CudaCheck::isEnabled(StringRef Check) const {
  return Context->isCheckEnabled(Check);
}

} // namespace cudatidy
