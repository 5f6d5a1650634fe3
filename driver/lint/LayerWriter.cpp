// Runs Clang's PCH generator, and describes what went into it.

#include "driver/lint/LayerWriter.h"
#include "driver/lint/SystemBodies.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudatidy::lint {

std::vector<Decl *> usersTopLevel(const ASTContext &AST) {
  std::vector<Decl *> Found;
  for (Decl *Each : AST.getTranslationUnitDecl()->noload_decls())
    if (!Each->isFromASTFile() && !isInSystemHeader(Each))
      Found.push_back(Each);
  return Found;
}

namespace {

/// Skips system bodies, and lists the instances of the user's templates.
struct Observer : BodySkipper, ASTMutationListener {
  explicit Observer(std::vector<Decl *> &Instances) : Instances(Instances) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }

  using ASTMutationListener::AddedCXXTemplateSpecialization;
  void AddedCXXTemplateSpecialization(
      const ClassTemplateDecl *Template,
      const ClassTemplateSpecializationDecl *Made) override {
    add(Template, Made);
  }
  void AddedCXXTemplateSpecialization(const FunctionTemplateDecl *Template,
                                      const FunctionDecl *Made) override {
    add(Template, Made);
  }

  void add(const Decl *Template, const Decl *Made) {
    if (!isInSystemHeader(Template))
      Instances.push_back(const_cast<Decl *>(Made));
  }

  std::vector<Decl *> &Instances;
};

class Generator : public PCHGenerator {
public:
  Generator(CompilerInstance &Compiler, const std::shared_ptr<PCHBuffer> &Bytes,
            Layer *Own)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
                     "", Bytes, Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        Compiler(Compiler), Own(Own) {}

  void HandleTranslationUnit(ASTContext &AST) override {
    // Each parse would load these, only to see whether to warn of them.
    auto &Unused = Compiler.getSema().UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    // Only a lookup merges the tables of this scope, as wantsCap describes.
    AST.getExternCContextDecl()->lookup(&AST.Idents.get("__cuda_tidy_layer"));
    PCHGenerator::HandleTranslationUnit(AST);
    if (Own && isComplete()) {
      Own->TopLevel = idsOf(usersTopLevel(AST));
      Own->Instances = idsOf(Instances);
    }
  }

  std::vector<Decl *> Instances;

private:
  std::vector<uint64_t> idsOf(ArrayRef<Decl *> Written) {
    std::vector<uint64_t> Ids;
    for (const Decl *Each : Written)
      if (const LocalDeclID Id = getWriter().getDeclID(Each); Id.isValid())
        Ids.push_back(Id.getRawValue());
    return Ids;
  }

  CompilerInstance &Compiler;
  Layer *Own; ///< Null for system headers.
};

struct Precompile : ASTFrontendAction {
  Precompile(const Recipe &Wanted, Layer &Described)
      : Wanted(Wanted), Described(Described) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    logPreprocessor(Compiler.getPreprocessor(), Wanted.Whose, Seen);
    passOver(Wanted.Done, Compiler.getPreprocessor());
    auto Writer = std::make_unique<Generator>(
        Compiler, Bytes, Wanted.Whose == Part::Users ? &Described : nullptr);
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(std::make_unique<Observer>(Writer->Instances));
    Both.push_back(std::move(Writer));
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  const Recipe &Wanted;
  Layer &Described;
  PreprocessorLog Seen;
  std::shared_ptr<PCHBuffer> Bytes = std::make_shared<PCHBuffer>();
};

} // namespace

static std::vector<Layer::Macro>
macrosOf(const llvm::StringMap<unsigned> &Names) {
  std::vector<Layer::Macro> Macros;
  for (const auto &[Name, Begun] : Names)
    Macros.push_back({Name.str(), Begun});
  return Macros;
}

WrittenLayer writeLayer(const Recipe &Wanted, CompilerInvocation Invocation,
                        StringRef Name) {
  std::string Text;
  for (const std::string &Header : Wanted.Headers)
    Text += "#include <" + Header + ">\n";
  FrontendInputFile &Input = Invocation.getFrontendOpts().Inputs.front();
  Input = {Name, Input.getKind()};
  Invocation.getPreprocessorOpts().addRemappedFile(
      Name, llvm::MemoryBuffer::getMemBufferCopy(Text, Name).release());

  const auto Files = llvm::makeIntrusiveRefCnt<cache::Recorder>(
      *llvm::vfs::getRealFileSystem(),
      llvm::sys::path::parent_path(Name).str());
  const llvm::IntrusiveRefCntPtr Sources(
      new SourceCache(*Files, Invocation.getLangOpts().CUDA));
  WrittenLayer Out;
  Layer &Built = Out.Described;
  Precompile Action(Wanted, Built);
  Errors Seen;
  execute(Invocation, Action, *Sources, Seen);

  Built.Headers = Wanted.Headers;
  Built.Defined = macrosOf(Action.Seen.Defined);
  Built.Tested = macrosOf(Action.Seen.Tested);
  for (const StringRef Spelled : Action.Seen.Spelled.keys())
    Built.Spelled.emplace_back(Spelled);
  llvm::sort(Built.Spelled);
  Built.Expansions = std::move(Action.Seen.Expansions);
  Built.Inputs = Files->inputs();
  if (!Seen.First && Action.Bytes->IsComplete &&
      (Wanted.Whose == Part::Users ||
       Action.Seen.Includes.size() == Wanted.Headers.size()))
    Out.Bytes = std::move(Action.Bytes->Data);
  return Out;
}

} // namespace cudatidy::lint
