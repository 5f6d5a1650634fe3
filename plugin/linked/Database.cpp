#include "plugin/linked/Database.h"
#include "driver/nvcc/HostArguments.h"
#include "driver/nvcc/Inference.h"
#include "driver/nvcc/Installation.h"
#include "driver/nvcc/Translate.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;

namespace cudatidy {

/// Whether \p Word is nvcc, or was put there by an earlier translation.
static bool needsTranslation(StringRef Word) {
  return sys::path::stem(Word).starts_with("nvcc") ||
         Word.contains("/cuda-tidy/dialect");
}

/// Whether \p Command is not a build's own for its file. clang-tool is put
/// before the flags of `--` and of compile_flags.txt.
static bool isGuessed(const CompileCommand &Command) {
  return !Command.Heuristic.empty() ||
         sys::path::filename(Command.CommandLine.front()) == "clang-tool";
}

/// Adds what the text of a file that uses CUDA shows its command to lack.
static CompileCommand complete(StringRef File, CompileCommand Command) {
  nvcc::Inference Texts;
  if (!sys::path::extension(File).starts_with(".cu") &&
      !Texts.skim(File).NamesCuda)
    return Command;
  erase(Command.CommandLine, "--");
  CompileCommand Completed = Texts.complete(File, Command);
  // Unless the command is borrowed from a CUDA file, nothing names the CUDA
  // compiler, and nvcc is the usual one.
  if (none_of(Command.CommandLine, needsTranslation) &&
      !nvcc::translate(Completed).Targets.empty())
    Completed.CommandLine.front() = "nvcc";
  return Completed;
}

/// Completing may walk the whole project, and clangd asks at every keystroke.
/// So an answer stands until the file is saved again.
static CompileCommand completeOnce(const CompileCommand &Command) {
  struct Answer {
    CompileCommand Given, Completed;
    sys::TimePoint<> Saved;
  };
  static std::mutex Lock;
  static StringMap<Answer> Answers;

  const std::string File =
      nvcc::absolutePath(Command.Filename, Command.Directory);
  sys::fs::file_status Status;
  const auto Saved = sys::fs::status(File, Status)
                         ? sys::TimePoint<>()
                         : Status.getLastModificationTime();
  const std::lock_guard<std::mutex> Hold(Lock);
  Answer &Known = Answers[File];
  if (Known.Given != Command || Known.Saved != Saved)
    Known = {Command, complete(File, Command), Saved};
  return Known.Completed;
}

CompileCommand translate(CompileCommand Command) {
  if (Command.CommandLine.empty())
    return Command;
  if (isGuessed(Command))
    Command = completeOnce(Command);
  nvcc::Translation Translated = nvcc::translate(Command);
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
