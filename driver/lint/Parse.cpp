// Parses one file and runs the checks on it.

#include "driver/lint/Parse.h"
#include "driver/lint/Checking.h"
#include "driver/lint/Places.h"
#include "driver/nvcc/Spelling.h"
#include "driver/nvcc/Tree.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudatidy::lint {
namespace {

struct FirstError : DiagnosticConsumer {
  FirstError(const std::string &Unit, Result &Out) : Unit(Unit), Out(Out) {}
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || !Out.Failures.empty())
      return;
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Place At;
    if (Info.hasSourceManager())
      At = placeOf(Info.getLocation(), Info.getSourceManager());
    Out.Failures.push_back(
        {Unit, At.Line ? At : Place{Unit}, Text.str().str()});
  }
  const std::string &Unit;
  Result &Out;
};

struct Consumer : ASTConsumer {
  Consumer(CompilerInstance &Compiler, const tidy::ClangTidyOptions &Options,
           Result &Out)
      : Checks(Compiler, Options), Out(Out) {}
  void HandleTranslationUnit(ASTContext &AST) override {
    Checks.run(AST, Out);
    const SourceManager &Sources = AST.getSourceManager();
    for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
      if (const auto &Entry = Sources.getLocalSLocEntry(I);
          Entry.isFile() && !isSystem(Entry.getFile().getFileCharacteristic()))
        if (const auto &File = Entry.getFile().getContentCache();
            File.OrigEntry)
          Out.Sources.push_back(
              {nvcc::realPath(File.OrigEntry->getName()),
               llvm::xxh3_64bits(File.getBufferDataIfLoaded().value_or(""))});
  }
  Checking Checks;
  Result &Out;
};

struct Action : ASTFrontendAction {
  Action(const tidy::ClangTidyOptions &Options, Result &Out)
      : Options(Options), Out(Out) {}
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Compiler, Options, Out);
  }
  const tidy::ClangTidyOptions &Options;
  Result &Out;
};

} // namespace

Result analyse(const project::Job &Job, const tidy::ClangTidyOptions &Options) {
  Result Out;
  if (!Job.How.Problem.empty()) {
    Out.Failures.push_back({Job.File, {Job.File}, Job.How.Problem});
    return Out;
  }
  FirstError Errors(Job.File, Out);
  const auto Files = nvcc::respellingFileSystem(llvm::vfs::getRealFileSystem());
  Files->setCurrentWorkingDirectory(Job.How.Command.Directory);
  std::vector<const char *> Words;
  for (const std::string &Word : Job.How.Command.CommandLine)
    Words.push_back(Word.c_str());
  DiagnosticOptions DriverOptions;
  CreateInvocationOptions Creation;
  Creation.Diags = CompilerInstance::createDiagnostics(*Files, DriverOptions,
                                                       &Errors, false);
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Words, Creation);
  if (!Invocation)
    return Out;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem(Files);
  Compiler.createDiagnostics(&Errors, false);
  Compiler.getDiagnostics().setFatalsAsError(true);
  Action Parse(Options, Out);
  Compiler.ExecuteAction(Parse);
  Out.normalize();
  return Out;
}

} // namespace cudatidy::lint
