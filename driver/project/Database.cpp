// Looks for compile_commands.json where builds leave it.

#include "driver/project/Database.h"
#include "driver/nvcc/HostArguments.h"
#include "driver/nvcc/Inference.h"
#include "driver/nvcc/Translate.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Options.h"
#include "driver/report/Escape.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tooling;

namespace cudatidy::project {

static cl::opt<std::string>
    BuildPath("p", cl::value_desc("folder"),
              cl::desc("The folder of compile_commands.json, or the file"),
              cl::cat(optionCategory()));

constexpr StringLiteral DatabaseName = "compile_commands.json";

bool Database::listsFileWithin(StringRef Folder) const {
  const auto Next = Commands.lower_bound((Folder.rtrim('/') + "/").str());
  return Next != Commands.end() && nvcc::isWithin(Next->first, Folder);
}

/// The folder in which \p File lies as its namesake does in \p Top, or "".
static StringRef counterpartOf(StringRef Top, StringRef File) {
  for (size_t Slash = File.find('/', 1); Slash != StringRef::npos;
       Slash = File.find('/', Slash + 1))
    if (sys::fs::exists(Top + File.substr(Slash)))
      return File.take_front(Slash);
  return "";
}

/// Goes up from the database to the first folder that either holds something
/// which it names, or holds a namesake of that instead.
static std::string otherTreeOf(const Database &Build) {
  const std::string Folder = nvcc::realFolderOf(Build.Path);
  const std::string Root = nvcc::projectRoot(Folder);
  for (StringRef Top = Folder; !Top.empty() && nvcc::isWithin(Top, Root);
       Top = sys::path::parent_path(Top)) {
    if (Build.listsFileWithin(Top) ||
        any_of(make_second_range(Build.Commands), [&](const auto &Commands) {
          return nvcc::isWithin(nvcc::realPath(Commands[0].Directory), Top);
        }))
      break;
    for (const std::string &File : make_first_range(Build.Commands))
      if (const StringRef Other = counterpartOf(Top, File); !Other.empty())
        return Other.str();
  }
  return "";
}

static std::string belongsElsewhere(const Database &Build) {
  return "the compile database '" + Build.Path +
         "' belongs to another tree, '" + Build.OtherTree +
         "'; configure the build again here";
}

Expected<const Database &> Databases::read(StringRef Path) {
  const auto [Entry, IsNew] = ByPath.try_emplace(Path);
  Database &Out = Entry->second;
  if (!IsNew)
    return Out;
  std::string Problem;
  const auto Parsed = JSONCompilationDatabase::loadFromFile(
      Path, Problem, JSONCommandLineSyntax::Gnu);
  if (!Parsed)
    return createStringError("cannot read the compile database '" + Path +
                             "': " + Problem);
  Out.Path = Path;
  const std::string Folder = sys::path::parent_path(nvcc::realPath(Path)).str();
  for (CompileCommand &Command : Parsed->getAllCompileCommands()) {
    Command.Directory = nvcc::absolutePath(Command.Directory, Folder);
    const std::string File =
        nvcc::realPath(nvcc::absolutePath(Command.Filename, Command.Directory));
    if (nvcc::isSource(File) || !nvcc::translate(Command).Targets.empty())
      Out.Commands[File].push_back(std::move(Command));
  }
  Out.OtherTree = otherTreeOf(Out);
  return Out;
}

/// \p Folder, then its build folders, then theirs, as CMake's presets make.
static std::vector<std::string> candidatesIn(StringRef Folder) {
  std::vector<std::string> Folders = {Folder.str()};
  for (const std::string &Inner : nvcc::foldersIn(Folder))
    if (const StringRef Name = sys::path::filename(Inner).ltrim('_');
        Name.starts_with_insensitive("build") ||
        Name.starts_with("cmake-build"))
      Folders.push_back(Inner);
  for (StringRef Presets : {"/build", "/out/build"})
    append_range(Folders, nvcc::foldersIn((Folder + Presets).str()));
  std::vector<std::string> Files;
  for (const std::string &Each : Folders)
    if (sys::fs::exists(Each + "/" + DatabaseName))
      Files.push_back((Each + "/" + DatabaseName).str());
  return Files;
}

Expected<const Database &> Databases::search(StringRef Folder) {
  const std::string Root = nvcc::projectRoot(Folder);
  for (StringRef Above = Folder; !Above.empty();
       Above = sys::path::parent_path(Above)) {
    for (const std::string &Path : candidatesIn(Above)) {
      const bool IsOwn = nvcc::isWithin(Above, Root);
      Expected<const Database &> Found = read(Path);
      if (!Found && IsOwn)
        return Found;
      if (!Found) {
        consumeError(Found.takeError());
        continue;
      }
      // A build that was configured without CUDA says nothing about it.
      const bool HasCuda = any_of(Found->Commands, [](const auto &Entry) {
        const CompileCommand &First = Entry.second.front();
        return any_of(First.CommandLine, [](StringRef Word) {
          return Word.contains_insensitive("cuda") || Word.contains("nvcc") ||
                 Word.ends_with(".cu");
        });
      });
      if (!HasCuda || (!IsOwn && !Found->listsFileWithin(Root)))
        continue;
      if (Found->OtherTree.empty())
        return Found;
      if (PassedOver.insert(Path).second)
        report::tell("warning", belongsElsewhere(*Found) + ". It is not used");
    }
  }
  return None;
}

Expected<const Database &> Databases::around(StringRef Folder) {
  if (!BuildPath.empty()) {
    Expected<const Database &> Given =
        read(sys::fs::is_directory(BuildPath)
                 ? (BuildPath + "/" + DatabaseName).str()
                 : BuildPath.getValue());
    if (Given && !Given->OtherTree.empty())
      return createStringError(belongsElsewhere(*Given));
    return Given;
  }
  if (!Search)
    return None;
  const Database *&Known = ByFolder[Folder];
  if (!Known) {
    Expected<const Database &> Found = search(Folder);
    if (!Found)
      return Found;
    Known = &*Found;
  }
  return *Known;
}

} // namespace cudatidy::project
