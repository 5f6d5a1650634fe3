// Drives the checks, and turns clang-tidy's errors into findings.

#include "driver/lint/Checking.h"
#include "checks/CudaCheck.h"
#include "checks/Registry.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "driver/lint/Dumping.h"
#include "driver/lint/Locations.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/TimeProfiler.h"

// LLVM's own copy would bring the whole Static Analyzer into the program.
LLVM_INSTANTIATE_REGISTRY(clang::tidy::ClangTidyModuleRegistry)

using namespace clang::tidy;

namespace cudatidy::lint {

/// The command applies the header filters itself, as it knows which files were
/// named. See Source::IsFiltered.
static ClangTidyOptions unfiltered(ClangTidyOptions Options) {
  Options.HeaderFilterRegex = ".*";
  Options.ExcludeHeaderFilterRegex = "";
  return Options;
}

Checking::Checking(CompilerInstance &Compiler, const ClangTidyOptions &Options)
    : Context(std::make_unique<DefaultOptionsProvider>(ClangTidyGlobalOptions(),
                                                       unfiltered(Options))),
      Collector(Context, nullptr, /*RemoveIncompatibleErrors=*/false) {
  auto EngineOptions = std::make_unique<DiagnosticOptions>();
  Engine = std::make_unique<DiagnosticsEngine>(
      DiagnosticIDs::create(), *EngineOptions, &Collector, false);
  Context.setDiagnosticsEngine(std::move(EngineOptions), Engine.get());
  Context.setSourceManager(&Compiler.getSourceManager());
  Context.setCurrentFile(Compiler.getFrontendOpts().Inputs.front().getFile());
  Context.setASTContext(&Compiler.getASTContext());

  ClangTidyCheckFactories Factories;
  registerChecks(Factories);
  Checks = Factories.createChecksForLanguage(&Context);
  Preprocessor &PP = Compiler.getPreprocessor();
  Collector.BeginSourceFile(Compiler.getLangOpts(), &PP);
  for (const auto &Check : Checks)
    Check->registerPPCallbacks(Compiler.getSourceManager(), &PP, &PP);
}

Checking::~Checking() = default;

using FileIds = llvm::StringMap<FileID>;

static Message messageOf(const tooling::DiagnosticMessage &Said,
                         SourceManager &Sources, FileIds &Opened) {
  Message Out{{}, Said.Message};
  auto [File, IsNew] = Opened.try_emplace(Said.FilePath);
  if (IsNew)
    File->second = open(Said.FilePath, Sources);
  if (File->second.isValid())
    Out.At = locationOf(Sources.getComposedLoc(File->second, Said.FileOffset),
                        Sources);
  for (const auto &InFile : Said.Fix)
    for (const tooling::Replacement &Change : InFile.second)
      Out.Fix.push_back({realPathOf(Change.getFilePath(), Sources),
                         Change.getOffset(), Change.getLength(),
                         Change.getReplacementText().str()});
  return Out;
}

static Finding findingOf(const ClangTidyError &Error, SourceManager &Sources,
                         FileIds &Opened) {
  Finding Out{Error.DiagnosticName, Error.IsWarningAsError,
              messageOf(Error.Message, Sources, Opened)};
  for (const tooling::DiagnosticMessage &Note : Error.Notes)
    Out.Notes.push_back(messageOf(Note, Sources, Opened));
  Out.More = recall(
      {Out.Check, Out.Warning.At.File, Out.Warning.At.Line, Out.Warning.Text});
  return Out;
}

static void listJudged(const Coverage &Seen, SourceManager &Sources,
                       Result &Out) {
  for (const Coverage::Judgement &Each : Seen.judgements()) {
    // A function of another unit is that unit's to account for.
    if (const ir::Body *Code = Each.Judged->body(); Code && Code->IsLinked)
      continue;
    const Location At = locationOf(Each.Judged->Loc, Sources);
    Judged Made{At.File, At.Line,
                declarationOf(Each.Judged)->getQualifiedNameAsString(),
                Each.On == Coverage::Side::Device, Each.IsGivenUp};
    Made.IsTemplate = Each.Judged->IsTemplate;
    for (const Coverage::Record &Missed : Each.Records) {
      if (Missed.Is != Shortfall::Gap)
        continue;
      const Location Where =
          Missed.Loc.isValid() ? locationOf(Missed.Loc, Sources) : At;
      Made.Gaps.push_back({Where.File, Where.Line, Missed.Reason.str()});
    }
    if (Each.IsGivenUp)
      Out.GivenUpOn.push_back({At, Made.Function});
    Out.Functions.push_back(std::move(Made));
  }
}

AnalysisOptions Checking::analysisOptions() const {
  return Checks.empty() ? AnalysisOptions()
                        : static_cast<const CudaCheck &>(*Checks.front())
                              .analysisOptions();
}

std::shared_ptr<Analysis> Checking::analysisOf(ASTContext &AST) const {
  return Checks.empty() ? nullptr : Analysis::of(AST, analysisOptions());
}

void Checking::run(ASTContext &AST, Result &Out) {
  const llvm::TimeTraceScope Timed("Checks");
  // Each check matches only the translation unit, so nothing needs traversing.
  ast_matchers::MatchFinder Finder;
  for (const auto &Check : Checks)
    Check->registerMatchers(&Finder);
  Finder.match(*AST.getTranslationUnitDecl(), AST);
  std::shared_ptr<Analysis> Shared = Analysis::current();
  for (const auto &Check : Checks)
    Check->onEndOfTranslationUnit();

  if (isDumping() && !Checks.empty())
    dump(AST, analysisOptions());

  SourceManager &Sources = AST.getSourceManager();
  if (Shared)
    listJudged(Shared->coverage(), Sources, Out);
  Collector.EndSourceFile();
  const std::string Unit =
      locationOf(Sources.getLocForStartOfFile(Sources.getMainFileID()), Sources)
          .File;
  FileIds Opened;
  for (const ClangTidyError &Error : Collector.take()) {
    if (Error.DiagnosticName == "clang-tidy-config")
      Out.Failures.push_back({Unit,
                              {Unit},
                              Error.Message.Message,
                              "correct the option in .clang-tidy"});
    else
      Out.Findings.push_back(findingOf(Error, Sources, Opened));
  }
}

} // namespace cudatidy::lint
