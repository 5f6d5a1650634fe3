// Stacks a layer for each stage, and reads back what is in them.

#include "driver/lint/OwnLayers.h"
#include "driver/nvcc/Translate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudatidy::lint {

static std::vector<Stage> stagesFor(const PreprocessorLog &Users,
                                    const CompilerInvocation &Invocation,
                                    SourceCache &Files) {
  // A forced include comes before the file's own. And a layer would spell a
  // relative path otherwise, which a header filter might notice.
  const PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  if (!Options.Includes.empty() || !Options.MacroIncludes.empty() ||
      llvm::any_of(Users.Files.keys(), [](StringRef Name) {
        return llvm::sys::path::is_relative(Name);
      }))
    return {};
  return stagesOf(Invocation.getFrontendOpts().Inputs.front().getFile(), Users,
                  Files);
}

bool OwnLayers::areWorthTrying(const PreprocessorLog &Users,
                               const CompilerInvocation &Invocation,
                               SourceCache &Files) {
  return !stagesFor(Users, Invocation, Files).empty();
}

static bool touchesGuard(const Layer &Built, const Stage &Of) {
  return llvm::any_of(
      llvm::concat<const Layer::Macro>(Built.Defined, Built.Tested),
      [&](const Layer::Macro &Each) {
        return llvm::is_contained(Of.Guards, Each.Name);
      });
}

OwnLayers::OwnLayers(PreprocessorLog Skimmed, size_t Below,
                     CompilerInvocation &Invocation, const Workplace &Place)
    : Users(std::move(Skimmed)) {
  std::vector<Stage> Stages = stagesFor(Users, Invocation, *Place.Sources);
  if (wantsCap(Below + Stages.size()))
    Stages.emplace_back();
  for (const Stage &Each : Stages) {
    Layer Next = ownLayerOf(Each, Invocation, Place);
    if (Next.Path.empty() || touchesGuard(Next, Each))
      return;
    Place.Files.add(Next.Inputs);
    startFrom(Next.Path, Invocation);
    // The layer has the command line's macros, and may have changed them since.
    llvm::erase_if(
        Invocation.getPreprocessorOpts().Macros,
        [](const auto &Macro) { return Macro.first != nvcc::DialectMacro; });
    llvm::erase_if(Done, [&](const LeadingInclude &Earlier) {
      return llvm::is_contained(Each.Inner, Earlier);
    });
    llvm::append_range(Done, Each.Includes);
    Layers.push_back(std::move(Next));
  }
}

static std::vector<Decl *> load(ArrayRef<uint64_t> Ids, const Layer &From,
                                CompilerInstance &Compiler) {
  ASTReader &Reader = *Compiler.getASTReader();
  serialization::ModuleFile &File =
      *Reader.getModuleManager().lookupByFileName(From.Path);
  std::vector<Decl *> Loaded;
  for (const uint64_t Id : Ids)
    Loaded.push_back(
        Reader.GetLocalDecl(File, LocalDeclID::get(Reader, File, Id)));
  return Loaded;
}

void OwnLayers::beginParse(CompilerInstance &Compiler) const {
  passOver(Done, Compiler.getPreprocessor());
  // A template lists its instances as they are loaded, and their order decides
  // which of them are analysed.
  for (const Layer &Each : Layers)
    load(Each.Instances, Each, Compiler);
}

std::vector<Decl *> OwnLayers::endParse(CompilerInstance &Compiler,
                                        PreprocessorLog &Parsed) const {
  if (Layers.empty())
    return {};
  auto Expansions = std::move(Parsed.Expansions);
  std::vector<Decl *> TopLevel;
  for (const Layer &Each : Layers) {
    llvm::append_range(TopLevel, load(Each.TopLevel, Each, Compiler));
    llvm::append_range(Expansions, Each.Expansions);
    // The preprocessor lists only the macros whose names it has looked up.
    for (const Layer::Macro &Macro : Each.Defined)
      Compiler.getPreprocessor().getIdentifierInfo(Macro.Name);
  }
  Parsed = Users;
  Parsed.Expansions = std::move(Expansions);
  return TopLevel;
}

} // namespace cudatidy::lint
