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
#include "llvm/Support/TimeProfiler.h"
#include <set>

using namespace clang;

namespace cudatidy::lint {

template <typename Archive> void fields(Archive &Pass, Layer::Macro &M) {
  Pass(M.Name, M.Begun);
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

static StringRef nameOf(StringRef Definition) {
  return Definition.substr(0, Definition.find_first_of("=("));
}

/// \p Invocation without what is particular to one file of the user's. Of the
/// command line's macros it keeps those in \p Steering.
static CompilerInvocation sharedPartOf(CompilerInvocation Invocation,
                                       const llvm::StringSet<> &Steering) {
  std::set<std::string> Searched;
  llvm::erase_if(Invocation.getHeaderSearchOpts().UserEntries,
                 [&](const HeaderSearchOptions::Entry &Folder) {
                   return Folder.Group <= frontend::Angled ||
                          !Searched.insert(Folder.Path).second;
                 });
  PreprocessorOptions &Preprocessing = Invocation.getPreprocessorOpts();
  llvm::erase_if(Preprocessing.Includes, std::not_fn(isPrelude));
  Preprocessing.MacroIncludes.clear();
  llvm::erase_if(Preprocessing.Macros, [&](const auto &Macro) {
    return !Steering.contains(nameOf(Macro.first));
  });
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
    Macros.push_back({Name.str(), Begun});
  return Macros;
}

static Layer build(ArrayRef<std::string> Headers, CompilerInvocation Invocation,
                   StringRef Key, const cache::Store &Cache) {
  const llvm::TimeTraceScope Timed("Precompile");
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

static Layer findOrBuild(ArrayRef<std::string> Headers,
                         const CompilerInvocation &Shared,
                         const cache::Store &Cache, cache::Snapshot &Now) {
  const llvm::TimeTraceScope Timed("Layer");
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

Layer layerOf(ArrayRef<std::string> Headers,
              const CompilerInvocation &Invocation, const cache::Store &Cache,
              cache::Snapshot &Now) {
  // Each target of a build has macros of its own, which few headers look at. So
  // the first try has only those whose names mark them as the platform's.
  llvm::StringSet<> Given, Steering;
  for (const auto &Macro : Invocation.getPreprocessorOpts().Macros) {
    const StringRef Name = nameOf(Macro.first);
    Given.insert(Name);
    if (Name.starts_with("_") || Name.starts_with("CUDA_API") ||
        Name == "NDEBUG")
      Steering.insert(Name);
  }
  while (true) {
    Layer Found =
        findOrBuild(Headers, sharedPartOf(Invocation, Steering), Cache, Now);
    const size_t Before = Steering.size();
    for (const Layer::Macro &Macro :
         llvm::concat<const Layer::Macro>(Found.Tested, Found.Defined))
      if (Given.contains(Macro.Name))
        Steering.insert(Macro.Name);
    if (Found.Path.empty())
      Steering = Given;
    if (Steering.size() == Before)
      return Found;
  }
}

} // namespace cudatidy::lint
