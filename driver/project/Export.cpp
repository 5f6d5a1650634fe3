// The option `--export-db`.

#include "driver/project/Export.h"
#include "driver/nvcc/Torch.h"
#include "driver/project/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cudatidy::project {

static cl::opt<std::string> Folder(
    "export-db", cl::value_desc("folder"),
    cl::desc("Analyse nothing, and write a compile_commands.json there that "
             "stock clang-tidy and clangd can use"),
    cl::cat(optionCategory()));

bool exportRequested() { return !Folder.empty(); }

/// Every translated command has the argument that this looks for.
static bool isExport(StringRef Text) {
  return Text.trim() == "[]" || Text.contains("/dialect/fallback\"");
}

Error exportDatabase(ArrayRef<Job> Jobs) {
  const std::string Path = Folder + "/compile_commands.json";
  if (const auto Old = MemoryBuffer::getFile(Path);
      Old && !isExport((*Old)->getBuffer()))
    return createStringError("'" + Path +
                             "' is a build's own database; give "
                             "--export-db another folder");
  json::Array Entries;
  for (const Job &Each : Jobs) {
    const clang::tooling::CompileCommand &Command = Each.How.Command;
    if (!Each.How.Problem.empty() && Each.How.Problem != nvcc::LacksTorch)
      return createStringError(Each.File + ": " + Each.How.Problem);
    if (!json::isUTF8(Command.Directory + join(Command.CommandLine, " ")))
      return createStringError(Each.File + ": its command is not UTF-8, which "
                                           "a compile database must be");
    Entries.push_back(json::Object{{"directory", Command.Directory},
                                   {"file", Command.Filename},
                                   {"arguments", Command.CommandLine}});
  }
  if (const std::error_code Failed = sys::fs::create_directories(Folder))
    return createFileError(Folder, Failed);
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << formatv("{0:2}\n", json::Value(std::move(Entries)));
    return Error::success();
  });
}

} // namespace cudatidy::project
