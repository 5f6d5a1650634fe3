#include "plugin/linked/Database.h"
#include "driver/nvcc/Installation.h"
#include "driver/nvcc/Translate.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {

/// Whether \p Word is nvcc, or was put there by an earlier translation.
static bool needsTranslation(StringRef Word) {
  return sys::path::stem(Word).starts_with("nvcc") ||
         Word.contains("/cuda-tidy/dialect");
}

/// Where nothing names the compiler, CUDA is taken to be written for nvcc.
static CompileCommand withCompiler(CompileCommand Command) {
  // clang-tool stands before the flags of `--` and of compile_flags.txt.
  if (Command.Heuristic == "clangd fallback" ||
      sys::path::filename(Command.CommandLine.front()) == "clang-tool")
    Command.CommandLine.front() = "nvcc";
  return Command;
}

CompileCommand translate(CompileCommand Command) {
  if (Command.CommandLine.empty())
    return Command;
  nvcc::Translation Translated = nvcc::translate(withCompiler(Command));
  if (!Translated.Targets.empty() ||
      any_of(Command.CommandLine, needsTranslation)) {
    Translated.Command.Heuristic = std::move(Command.Heuristic);
    return std::move(Translated.Command);
  }
  // Other files keep every flag, so that they behave as in the stock tools.
  std::vector<std::string> Added = {"-resource-dir=" + nvcc::resourceFolder()};
  if (Translated.Headers)
    for (const char *Below : {"", "/cccl"})
      Added.push_back("-idirafter" + Translated.Headers->Include + Below);
  if (!is_contained(Command.CommandLine, Added.front()))
    Command.CommandLine.insert(Command.CommandLine.begin() + 1, Added.begin(),
                               Added.end());
  return Command;
}

namespace {

using Commands = std::vector<CompileCommand>;

class ChangedDatabase : public CompilationDatabase {
public:
  ChangedDatabase(const CompilationDatabase &Original,
                  void (*Change)(Commands &), Database Owned = nullptr)
      : Original(Original), Change(Change), Owned(std::move(Owned)) {}

  Commands getCompileCommands(StringRef File) const override {
    Commands Found = Original.getCompileCommands(File);
    Change(Found);
    return Found;
  }

  std::vector<std::string> getAllFiles() const override {
    return Original.getAllFiles();
  }

private:
  const CompilationDatabase &Original;
  void (*Change)(Commands &);
  Database Owned;
};

} // namespace

Database translateAll(Database Original) {
  const auto Translate = [](Commands &Found) {
    for (CompileCommand &Command : Found)
      Command = translate(std::move(Command));
  };
  return std::make_unique<ChangedDatabase>(*Original, Translate,
                                           std::move(Original));
}

Database listedIn(const CompilationDatabase &Original) {
  return std::make_unique<ChangedDatabase>(Original, [](Commands &Found) {
    erase_if(Found, [](const CompileCommand &Command) {
      return !Command.Heuristic.empty();
    });
  });
}

} // namespace cudatidy
