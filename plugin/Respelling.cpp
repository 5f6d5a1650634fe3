// Shows clang-tidy and clangd the sources of an nvcc project in Clang's
// spelling. The command does that with a file system of its own making.

#include "driver/nvcc/Spelling.h"
#include "driver/nvcc/Translate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cudatidy {
namespace {

class Respelling : public ASTConsumer {
public:
  explicit Respelling(SourceManager &Sources)
      : Files(&Sources.getFileManager()),
        Disk(Files->getVirtualFileSystemPtr()) {
    Files->setVirtualFileSystem(nvcc::respellingFileSystem(Disk));
    // The main file is open already, or comes from an editor.
    const FileID Main = Sources.getMainFileID();
    const OptionalFileEntryRef File = Sources.getFileEntryRefForID(Main);
    if (const auto Text = nvcc::respellSource(Sources.getBufferData(Main));
        Text && File)
      Sources.overrideFileContents(
          *File, llvm::MemoryBuffer::getMemBufferCopy(*Text, File->getName()));
  }

  // clang-tidy keeps one file manager for all of its inputs.
  ~Respelling() override { Files->setVirtualFileSystem(Disk); }

private:
  IntrusiveRefCntPtr<FileManager> Files;
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk;
};

class RespellingAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Respelling>(Compiler.getSourceManager());
  }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    return llvm::is_contained(
        llvm::make_first_range(Compiler.getPreprocessorOpts().Macros),
        nvcc::DialectMacro);
  }

  ActionType getActionType() override { return AddAfterMainAction; }
};

const FrontendPluginRegistry::Add<RespellingAction>
    Registration("cuda-tidy-respelling", "Accepts nvcc's spellings.");

} // namespace
} // namespace cudatidy
