// Runs the checks during a normal compile and shows the findings as warnings.

#include "checks/Registry.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "clang-tidy/ClangTidyModule.h"
#include "plugin/compiler/Ledger.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudatidy {

/// The `.clang-tidy` files above a source, over defaults with all checks on.
static std::unique_ptr<tidy::ClangTidyOptionsProvider>
configuration(CompilerInstance &Compiler) {
  tidy::ClangTidyOptions Defaults = tidy::ClangTidyOptions::getDefaults();
  Defaults.Checks = "cuda-*";
  return std::make_unique<tidy::FileOptionsProvider>(
      tidy::ClangTidyGlobalOptions(), Defaults, tidy::ClangTidyOptions(),
      Compiler.getVirtualFileSystemPtr());
}

namespace {

/// The checks report to clang-tidy's own machinery, which applies `NOLINT` and
/// the header filter. What is left goes to the compiler's diagnostics.
class Checker : public ASTConsumer {
public:
  Checker(CompilerInstance &Compiler, StringRef File)
      : Compiler(Compiler), Context(configuration(Compiler)),
        Collector(Context, /*ExternalDiagEngine=*/nullptr,
                  /*RemoveIncompatibleErrors=*/false),
        Engine(DiagnosticIDs::create(), EngineOptions, &Collector,
               /*ShouldOwnClient=*/false) {
    Context.setDiagnosticsEngine(nullptr, &Engine);
    Context.setSourceManager(&Compiler.getSourceManager());
    Context.setCurrentFile(File);
    Context.setASTContext(&Compiler.getASTContext());

    tidy::ClangTidyCheckFactories Factories;
    registerChecks(Factories);
    Checks = Factories.createChecksForLanguage(&Context);
    Preprocessor *Macros = &Compiler.getPreprocessor();
    for (const auto &Check : Checks) {
      Check->registerMatchers(&Finder);
      Check->registerPPCallbacks(Compiler.getSourceManager(), Macros, Macros);
    }
  }

  void HandleTranslationUnit(ASTContext &Unit) override {
    Ledger Shown(Compiler);
    // The compile has failed, and a warning would only bury the cause.
    if (Compiler.getDiagnostics().hasUncompilableErrorOccurred())
      return;
    Collector.BeginSourceFile(Unit.getLangOpts(), &Compiler.getPreprocessor());
    Finder.matchAST(Unit);
    Collector.EndSourceFile();
    for (const tidy::ClangTidyError &Found : Collector.take())
      if (Shown.add(llvm::formatv("{0} {1} {2}", Found.DiagnosticName,
                                  Found.Message.FileOffset,
                                  Found.Message.FilePath)
                        .str()))
        show(Found);
  }

private:
  void show(const tidy::ClangTidyError &Found) {
    DiagnosticsEngine &Out = Compiler.getDiagnostics();
    const auto Level = Found.IsWarningAsError ? DiagnosticsEngine::Error
                                              : DiagnosticsEngine::Warning;
    Out.Report(placeOf(Found.Message), Out.getCustomDiagID(Level, "%0 [%1]"))
        << Found.Message.Message << Found.DiagnosticName;
    for (const tooling::DiagnosticMessage &Note : Found.Notes)
      Out.Report(placeOf(Note),
                 Out.getCustomDiagID(DiagnosticsEngine::Note, "%0"))
          << Note.Message;
  }

  SourceLocation placeOf(const tooling::DiagnosticMessage &Message) {
    const SourceManager &Sources = Compiler.getSourceManager();
    const OptionalFileEntryRef File =
        Compiler.getFileManager().getOptionalFileRef(Message.FilePath);
    if (!File)
      return {};
    return Sources.getComposedLoc(Sources.translateFile(*File),
                                  Message.FileOffset);
  }

  CompilerInstance &Compiler;
  tidy::ClangTidyContext Context;
  tidy::ClangTidyDiagnosticConsumer Collector;
  DiagnosticOptions EngineOptions;
  DiagnosticsEngine Engine;
  std::vector<std::unique_ptr<tidy::ClangTidyCheck>> Checks;
  ast_matchers::MatchFinder Finder;
};

class CheckAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    if (!Compiler.hasASTContext())
      return std::make_unique<ASTConsumer>();
    return std::make_unique<Checker>(Compiler, File);
  }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  // After the main action, the compiler could not free the syntax tree early.
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<CheckAction>
    Registration("cuda-tidy", "Finds faults in CUDA code.");

} // namespace
} // namespace cudatidy
