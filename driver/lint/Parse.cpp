// The frontend action that runs the checks.

#include "driver/lint/Parse.h"
#include "analysis/Analysis.h"
#include "driver/lint/Checking.h"
#include "driver/lint/LateKernels.h"
#include "driver/lint/LayerWriter.h"
#include "driver/lint/Locations.h"
#include "driver/lint/SwitchedOff.h"
#include "driver/lint/SystemBodies.h"
#include "driver/nvcc/Installation.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::lint {
namespace {

struct Request {
  Skipping Bodies;
  bool IsPlain;
  const project::Job &Job;
  const tidy::ClangTidyOptions &Options;
  const Workplace &Place;
  const OwnLayers &Own;
  Parsed &Out;

  bool needsPlainParse() const {
    return !IsPlain && Out.Problems.First && !Out.Problems.LacksFile;
  }
};

class Consumer : public BodySkipper {
public:
  Consumer(CompilerInstance &Compiler, const Request &Asked)
      : Compiler(Compiler), Checks(Compiler, Asked.Options), Asked(Asked) {
    logPreprocessor(Compiler.getPreprocessor(), Part::Users, Asked.Out.Users);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if (Asked.Bodies == Skipping::Needless && Compiler.hasSema())
      skipNeedlessInstances(Compiler.getSema());
    return BodySkipper::HandleTopLevelDecl(Group);
  }

  ASTMutationListener *GetASTMutationListener() override {
    return Asked.Bodies == Skipping::None ? nullptr : &Kernels;
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    Kernels.instantiateSample(Compiler.getSema(),
                              Checks.analysisOptions().KernelEffort);
    Parsed &Out = Asked.Out;
    std::vector<Decl *> Users = Asked.Own.endParse(Compiler, Out.Users);
    Out.MayHaveLostTemplates =
        Asked.Bodies == Skipping::All && mayHaveLostTemplates();
    if (Out.MayHaveLostTemplates || Asked.needsPlainParse())
      return;
    llvm::append_range(Users, usersTopLevel(AST));
    AST.setTraversalScope(Users);

    const std::shared_ptr<Analysis> Shared = Checks.analysisOf(AST);
    // A file with `main` is seldom asked for its bodies.
    auto IsMain = [](const ir::Definition &Each) {
      return Each.Defined->IsMain;
    };
    if (Shared && Asked.Place.MakesImage &&
        !(Asked.Place.Checks && llvm::any_of(Shared->unit().Functions, IsMain)))
      Out.Bodies = Shared->image();
    if (!Asked.Place.Checks)
      return;
    Checks.run(AST, Out.Found);
    if (Shared && Asked.Job.How.Targets.size() > 1)
      Out.Hidden =
          findHiddenCode(Shared->program(), Out.Users, Asked.Job.OnBehalfOf);
    listSources();
  }

private:
  void listSources() {
    SourceManager &Sources = Compiler.getSourceManager();
    const llvm::Regex Shown(Asked.Options.HeaderFilterRegex.value_or("")),
        Hidden(Asked.Options.ExcludeHeaderFilterRegex.value_or(""));
    for (const auto &[Name, Log] : Asked.Out.Users.Files) {
      if (Name.starts_with(nvcc::dialectFolder()))
        continue;
      Source Read{realPathOf(Name, Sources), Asked.Place.Files.hashOf(Name)};
      Read.IsFiltered = Read.File != Asked.Job.File &&
                        (!Shown.match(Name) || Hidden.match(Name));
      if (const FileID Id =
              Log.Skipped.empty() ? FileID() : open(Name, Sources);
          Id.isValid())
        noteSwitchedOff(Sources.getBufferData(Id), Log,
                        Compiler.getPreprocessor(), Read);
      Asked.Out.Found.Sources.push_back(std::move(Read));
    }
  }

  CompilerInstance &Compiler;
  LateKernels Kernels;
  Checking Checks;
  Request Asked;
};

struct Action : ASTFrontendAction {
  explicit Action(const Request &Asked) : Asked(Asked) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Compiler, Asked);
  }

  void ExecuteAction() override {
    Asked.Own.beginParse(getCompilerInstance());
    ASTFrontendAction::ExecuteAction();
  }

  Request Asked;
};

} // namespace

Parsed parse(const CompilerInvocation &Invocation, Skipping Bodies,
             bool IsPlain, const project::Job &Job,
             const tidy::ClangTidyOptions &Options, Workplace &Place,
             const OwnLayers &Own) {
  const llvm::TimeTraceScope Timed("Parse");
  Parsed Out;
  const Request Asked{Bodies, IsPlain, Job, Options, Place, Own, Out};
  Action Parse(Asked);
  execute(Invocation, Parse, *Place.Sources, Out.Problems);
  Out.NeedsPlainParse = Asked.needsPlainParse();
  return Out;
}

} // namespace cudatidy::lint
