// Looks a file up, borrows from its neighbours, and adds the user's flags.

#include "driver/project/Commands.h"
#include "driver/nvcc/Translate.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Options.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cudatidy::project {

static cl::list<std::string>
    ExtraArgs("extra-arg", cl::value_desc("flag"),
              cl::desc("A flag to add to every compile command"),
              cl::cat(optionCategory()));

const std::vector<CompileCommand> &Commands::of(const std::string &File) {
  auto Extend = [&](CompileCommand Command) {
    append_range(Command.CommandLine,
                 Flags.value_or(std::vector<std::string>()));
    append_range(Command.CommandLine, ExtraArgs);
    return Command;
  };
  std::vector<CompileCommand> &Found = ByFile[File];
  if (!Found.empty())
    return Found;
  if (const auto Listed = Build.Commands.find(File);
      Listed != Build.Commands.end())
    transform(Listed->second, std::back_inserter(Found), Extend);
  else
    Found.push_back(Infer.complete(File, Extend(modelFor(File))));
  return Found;
}

/// A file that the build does not list borrows the flags of the nearest one in
/// its language, or else the include folders of the nearest in any.
CompileCommand Commands::modelFor(const std::string &File) {
  const StringRef Extension =
      nvcc::isSource(File) ? sys::path::extension(File) : ".cu";
  CompileCommand Model(nvcc::realPath("."), File, {"nvcc"}, "");
  if (!Flags) {
    std::vector<std::string> &Plain =
        PlainByFolder[sys::path::parent_path(File)];
    if (Plain.empty())
      Plain = nvcc::plainCommand(File).CommandLine;
    Model.CommandLine = Plain;
  }
  if (Build.Commands.empty())
    return Model;
  const auto Ranks = map_to_vector(Build.Commands, [&](const auto &Entry) {
    return std::tuple(sys::path::extension(Entry.first) != Extension,
                      nvcc::distance(Entry.first, File), StringRef(Entry.first),
                      &Entry.second.front());
  });
  const auto [IsForeign, Distance, Name, Nearest] = *min_element(Ranks);
  if (!IsForeign)
    return *Nearest;
  for (const std::string &Folder : nvcc::translate(*Nearest).IncludeFolders)
    Model.CommandLine.push_back("--include-directory=" + Folder);
  return Model;
}

} // namespace cudatidy::project
