// Finds a precompiled header in the cache, or has it written there.

#include "driver/lint/Layer.h"
#include "analysis/cache/Bytes.h"
#include "driver/lint/LayerWriter.h"
#include "driver/nvcc/Installation.h"
#include "driver/project/Options.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

using namespace clang;

namespace cudatidy::lint {

template <typename Archive> void fields(Archive &Pass, Layer::Macro &M) {
  Pass(M.Name, M.Begun);
}
template <typename Archive>
void fields(Archive &Pass, PreprocessorLog::Expansion &E) {
  Pass(E.Macro, E.Offset);
}
template <typename Archive>
void fields(Archive &Pass, PreprocessorLog::ExpansionsIn &E) {
  Pass(E.File, E.All);
}
template <typename Archive> void fields(Archive &Pass, Layer &L) {
  Pass(L.Path, L.Headers, L.Defined, L.Tested, L.Spelled, L.Inputs, L.TopLevel,
       L.Instances, L.Expansions);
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

static CompilerInvocation withoutFile(CompilerInvocation Invocation) {
  Invocation.getLangOpts().CUID.clear();
  CodeGenOptions &Generation = Invocation.getCodeGenOpts();
  Generation.MainFileName = Generation.DebugCompilationDir =
      Generation.CoverageCompilationDir = "";
  Generation.CommandLineArgs.clear();
  FrontendInputFile &Input = Invocation.getFrontendOpts().Inputs.front();
  Input = {"", Input.getKind()};
  return Invocation;
}

/// \p Invocation without what is particular to one project. Of the command
/// line's macros it keeps those in \p Steering.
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
  Invocation.getLangOpts().PCHInstantiateTemplates = true;
  return withoutFile(std::move(Invocation));
}

static Layer build(const Recipe &Wanted, const CompilerInvocation &Invocation,
                   StringRef Key, const cache::Store &Cache) {
  const llvm::TimeTraceScope Timed("Precompile");
  if (!Wanted.Headers.empty())
    project::explain("precompiling " + llvm::join(Wanted.Headers, ", "));
  else if (Invocation.getPreprocessorOpts().ImplicitPCHInclude.empty())
    project::explain("precompiling the CUDA runtime's headers");
  auto [Built, Bytes] =
      writeLayer(Wanted, Invocation, (Cache.folder() + "/" + Key + ".h").str());
  if (!Bytes.empty())
    Built.Path = Cache.putFile(StringRef(Bytes.data(), Bytes.size()));
  // A full disk is not the headers' fault, and must not be remembered as such.
  if (Bytes.empty() || !Built.Path.empty())
    Cache.write(Key, cache::toBytes(Built));
  return std::move(Built);
}

static std::string keyOf(const Recipe &Wanted, const CompilerInvocation &Shared,
                         const Workplace &Place) {
  std::vector<std::string> Parts = Shared.getCC1CommandLine();
  llvm::append_range(Parts, Wanted.Headers);
  for (const LeadingInclude &Each : Wanted.Done)
    llvm::append_values(Parts, Each.Includer, std::to_string(Each.Offset));
  // The user's include folders may be relative.
  if (const auto Folder = Place.Files.getCurrentWorkingDirectory();
      Folder && Wanted.Whose == Part::Users)
    Parts.push_back(*Folder);
  return cache::keyOf(Parts);
}

/// Whether another worker, of this run or an earlier one, has wanted the layer.
/// Writing one costs more than a parse, and many are used by one file only.
static bool isInDemand(const std::string &Key, const cache::Store &Cache) {
  const std::string Own = std::to_string(llvm::sys::Process::getProcessId());
  if (const std::optional<std::string> First = Cache.read(Key + ".wanted"))
    return *First != Own;
  Cache.write(Key + ".wanted", Own);
  return false;
}

static Layer findOrBuild(const Recipe &Wanted, const CompilerInvocation &Shared,
                         const Workplace &Place, bool MayPutOff) {
  const llvm::TimeTraceScope Timed("Layer");
  const std::string Key = keyOf(Wanted, Shared, Place);
  const cache::Store &Cache = Place.Cache;
  std::optional<Layer> Found;
  auto LookUp = [&] {
    Found = cache::fromBytes<Layer>(Cache.read(Key).value_or(""));
    return Found && Place.Now.holds(Found->Inputs) &&
           (Found->Path.empty() || Cache.isIntact(Found->Path));
  };
  if (LookUp())
    return std::move(*Found);
  if (MayPutOff && !Place.PrecompilesAhead && !isInDemand(Key, Cache)) {
    Layer PutOff;
    PutOff.IsPutOff = true;
    return PutOff;
  }
  Cache.exclusively(Key, [&] {
    if (!LookUp())
      Found = build(Wanted, Shared, Key, Cache);
  });
  return std::move(Found).value_or(Layer());
}

Layer ownLayerOf(const Stage &Wanted, const CompilerInvocation &Invocation,
                 const Workplace &Place) {
  Recipe Own{{}, Part::Users, Wanted.Inner};
  for (const LeadingInclude &Each : Wanted.Includes)
    Own.Headers.push_back(Each.Header);
  return findOrBuild(Own, withoutFile(Invocation), Place, !Own.Headers.empty());
}

Layer layerOf(ArrayRef<std::string> Headers,
              const CompilerInvocation &Invocation, const Workplace &Place) {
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
  // Few projects have only one file that leads to a core.
  const bool IsCore =
      Headers.size() == 1 && llvm::any_of(Cores, [&](const Core &Each) {
        return Each.Name == Headers[0];
      });
  for (bool MayPutOff = !Headers.empty() && !IsCore;; MayPutOff = false) {
    Layer Found = findOrBuild({Headers}, sharedPartOf(Invocation, Steering),
                              Place, MayPutOff);
    if (Found.IsPutOff)
      return Found;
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
