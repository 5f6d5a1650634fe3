// Builds a precompiled header, or finds it in the cache.

#include "driver/lint/Layer.h"
#include "driver/cache/Bytes.h"
#include "driver/lint/Outline.h"
#include "driver/lint/SystemBodies.h"
#include "driver/nvcc/Installation.h"
#include "driver/project/Options.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy::lint {

template <typename Archive> void fields(Archive &Pass, Layer::Macro &M) {
  Pass(M.Name, M.Header);
}
template <typename Archive> void fields(Archive &Pass, Layer &L) {
  Pass(L.Path, L.Headers, L.Defined, L.Tested, L.Spelled, L.Inputs);
}

static bool isPrelude(StringRef Included) {
  return Included.starts_with(nvcc::dialectFolder());
}

void startFrom(StringRef Path, CompilerInvocation &Invocation) {
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.ImplicitPCHInclude = Path;
  // Clang would go by time stamps. Layer::Inputs goes by content.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::All;
  llvm::erase_if(Options.Includes, isPrelude);
}

/// \p Invocation without what is particular to one file of the user's.
static CompilerInvocation sharedPartOf(CompilerInvocation Invocation) {
  llvm::erase_if(Invocation.getHeaderSearchOpts().UserEntries,
                 [](const HeaderSearchOptions::Entry &Folder) {
                   return Folder.Group == frontend::Quoted ||
                          Folder.Group == frontend::Angled;
                 });
  PreprocessorOptions &Preprocessing = Invocation.getPreprocessorOpts();
  llvm::erase_if(Preprocessing.Includes, std::not_fn(isPrelude));
  Preprocessing.MacroIncludes.clear();
  Invocation.getLangOpts().CUID.clear();
  Invocation.getLangOpts().PCHInstantiateTemplates = true;
  CodeGenOptions &Generation = Invocation.getCodeGenOpts();
  Generation.MainFileName = Generation.DebugCompilationDir =
      Generation.CoverageCompilationDir = "";
  Generation.CommandLineArgs.clear();
  FrontendInputFile &Input = Invocation.getFrontendOpts().Inputs.front();
  Input = {"", Input.getKind()};
  return Invocation;
}

namespace {

struct Precompile : ASTFrontendAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    recordOutline(Compiler.getPreprocessor(), Part::System, Seen);
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(std::make_unique<BodySkipper>());
    Both.push_back(std::make_unique<PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), "", "", Bytes,
        Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false));
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  Outline Seen;
  std::shared_ptr<PCHBuffer> Bytes = std::make_shared<PCHBuffer>();
};

} // namespace

static std::vector<Layer::Macro>
macrosOf(const llvm::StringMap<unsigned> &Names) {
  std::vector<Layer::Macro> Macros;
  for (const auto &[Name, Begun] : Names)
    if (Begun > 0)
      Macros.push_back({Name.str(), Begun - 1});
  return Macros;
}

static Layer build(ArrayRef<std::string> Headers, CompilerInvocation Invocation,
                   StringRef Key, const cache::Store &Cache) {
  project::explain("precompiling " + (Headers.empty()
                                          ? "the CUDA runtime's headers"
                                          : llvm::join(Headers, ", ")));
  std::string Text;
  for (const std::string &Header : Headers)
    Text += "#include <" + Header + ">\n";
  const std::string Name = (Cache.folder() + "/" + Key + ".h").str();
  FrontendInputFile &Input = Invocation.getFrontendOpts().Inputs.front();
  Input = {Name, Input.getKind()};
  Invocation.getPreprocessorOpts().addRemappedFile(
      Name, llvm::MemoryBuffer::getMemBufferCopy(Text, Name).release());

  const auto Files = llvm::makeIntrusiveRefCnt<cache::Recorder>(
      *llvm::vfs::getRealFileSystem(), Cache.folder());
  Precompile Action;
  Errors Seen;
  execute(Invocation, Action, *Files, Seen);
  Layer Built{"", Headers, macrosOf(Action.Seen.Defined),
              macrosOf(Action.Seen.Tested)};
  for (const StringRef Spelled : Action.Seen.Spelled.keys())
    Built.Spelled.emplace_back(Spelled);
  llvm::sort(Built.Spelled);
  Built.Inputs = Files->inputs();
  const bool Compiles = !Seen.First && Action.Bytes->IsComplete &&
                        Action.Seen.Includes.size() == Headers.size();
  if (Compiles)
    Built.Path = Cache.putFile(
        StringRef(Action.Bytes->Data.data(), Action.Bytes->Data.size()));
  // A full disk is not the headers' fault, and must not be remembered as such.
  if (!Compiles || !Built.Path.empty())
    Cache.write(Key, cache::toBytes(Built));
  return Built;
}

Layer layerOf(ArrayRef<std::string> Headers,
              const CompilerInvocation &Invocation, const cache::Store &Cache,
              cache::Snapshot &Now) {
  const CompilerInvocation Shared = sharedPartOf(Invocation);
  std::vector<std::string> Parts = Shared.getCC1CommandLine();
  llvm::append_range(Parts, Headers);
  const std::string Key = cache::keyOf(Parts);

  std::optional<Layer> Found;
  auto LookUp = [&] {
    Found = cache::fromBytes<Layer>(Cache.read(Key).value_or(""));
    return Found && Now.holds(Found->Inputs) &&
           (Found->Path.empty() || Cache.isIntact(Found->Path));
  };
  if (!LookUp())
    Cache.exclusively(Key, [&] {
      if (!LookUp())
        Found = build(Headers, Shared, Key, Cache);
    });
  return std::move(Found).value_or(Layer());
}

} // namespace cudatidy::lint
