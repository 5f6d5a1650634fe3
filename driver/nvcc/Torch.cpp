// Knows the layouts of virtual environments, conda, the system and libtorch.

#include "driver/nvcc/Torch.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cudatidy::nvcc {

/// Where the headers of the C++ front end lie, below the others.
constexpr StringLiteral FrontEnd = "/torch/csrc/api/include";

bool isTorchHeader(StringRef Name) {
  return is_contained<StringRef>({"torch", "ATen", "c10", "THC"},
                                 Name.split('/').first) &&
         Name.contains('/');
}

// PyTorch's own sources have only the template of this header.
bool isTorchFolder(StringRef Folder) {
  Folder.consume_back(FrontEnd);
  return sys::fs::exists(Folder + "/ATen/core/TensorBody.h");
}

static std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

static std::string parentOf(StringRef Path) {
  return sys::path::parent_path(Path).str();
}

/// The installation from which the virtual environment \p Prefix was made.
static std::string baseOf(StringRef Prefix) {
  if (const auto Text = MemoryBuffer::getFile(Prefix + "/pyvenv.cfg"))
    for (const StringRef Line : split((*Text)->getBuffer(), '\n'))
      if (const auto [Key, Value] = Line.split('='); Key.trim() == "home")
        return parentOf(Value.trim());
  return "";
}

/// The installations that `python` on PATH may stand for.
static Arguments prefixesOnPath() {
  Arguments Prefixes;
  // pre-commit puts an environment of its own ahead of the user's.
  for (const std::string &Folder : splitList(variable("PATH"), ':')) {
    const std::string Program = Folder + "/python3";
    if (!sys::fs::can_execute(Program))
      continue;
    const std::string Prefix = parentOf(Folder);
    append_values(Prefixes, Prefix, baseOf(Prefix),
                  parentOf(parentOf(realPath(Program))));
    // pyenv's shim is a script that runs one of these.
    if (sys::path::filename(Folder) == "shims")
      append_range(Prefixes, reverse(foldersIn(Prefix + "/versions")));
  }
  return Prefixes;
}

/// Python installations and libtorch folders, the likeliest first.
static Arguments prefixesFor(StringRef Folder) {
  Arguments Prefixes = {variable("VIRTUAL_ENV")};
  // conda's base environment is active in every shell, so it says little.
  if (variable("CONDA_DEFAULT_ENV") != "base")
    Prefixes.push_back(variable("CONDA_PREFIX"));
  const std::string Root = projectRoot(Folder);
  for (; !Folder.empty() && isWithin(Folder, Root);
       Folder = sys::path::parent_path(Folder))
    for (const StringRef Name :
         {".venv", "venv", ".pixi/envs/default", "libtorch"})
      Prefixes.push_back((Folder + "/" + Name).str());
  append_range(Prefixes, prefixesOnPath());
  append_values(Prefixes, variable("CONDA_PREFIX"), variable("LIBTORCH"),
                variable("Torch_ROOT"), variable("Torch_DIR"));
  append_range(Prefixes, splitList(variable("CMAKE_PREFIX_PATH"), ':'));
  append_values(Prefixes, variable("HOME") + "/.local", "/usr/local", "/usr",
                "/opt/libtorch", "/usr/local/libtorch");
  erase(Prefixes, "");
  return Prefixes;
}

/// The folders of \p Parent that are named for a Python 3, the newest first.
static Arguments versionsIn(const Twine &Parent) {
  Arguments Found = foldersIn(Parent.str());
  erase_if(Found, [](StringRef Each) {
    return !sys::path::filename(Each).starts_with("python3");
  });
  sort(Found,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) > 0; });
  return Found;
}

static Arguments packageFoldersOf(StringRef Prefix) {
  Arguments Found;
  for (const StringRef Library : {"/lib", "/lib64", "/local/lib"})
    for (const std::string &Version : versionsIn(Prefix + Library))
      append_values(Found, Version + "/site-packages",
                    Version + "/dist-packages");
  append_range(Found, splitList(variable("PYTHONPATH"), ':'));
  return Found;
}

/// The first of \p Folders that holds \p Header, or "".
static std::string holderOf(StringRef Header, ArrayRef<std::string> Folders) {
  for (const std::string &Folder : Folders)
    if (sys::fs::exists(Folder + "/" + Header))
      return realPath(Folder);
  return "";
}

static std::string pythonFolder(ArrayRef<std::string> Prefixes) {
  Arguments Folders;
  for (const std::string &Prefix : Prefixes)
    for (const std::string &Each : {Prefix, baseOf(Prefix)})
      if (!Each.empty())
        append_range(Folders, versionsIn(Each + "/include"));
  return holderOf("Python.h", Folders);
}

static unsigned standardOf(StringRef Include) {
  const auto Text = MemoryBuffer::getFile(Include + "/ATen/ATen.h");
  StringRef Rest = Text ? (*Text)->getBuffer().split("#error C++").second : "";
  unsigned Year = 17;
  Rest.consumeInteger(10, Year);
  return std::max(Year, 17U);
}

std::optional<Torch> findTorch(StringRef Folder) {
  Arguments Prefixes = prefixesFor(Folder);
  for (const std::string &Prefix : Prefixes) {
    Arguments Own, Bindings;
    for (const std::string &Packages : packageFoldersOf(Prefix)) {
      Own.push_back(Packages + "/torch/include");
      Bindings.push_back(Packages + "/pybind11/include");
    }
    // CMake is told of the folder with its package, which lies below the top.
    Own.push_back(StringRef(Prefix).split("/share/cmake").first.str() +
                  "/include");
    const auto Found = find_if(Own, isTorchFolder);
    if (Found == Own.end())
      continue;
    const std::string Include = realPath(*Found);
    Bindings.insert(Bindings.begin(), {Include, Prefix + "/include"});
    Arguments Pythons = {Prefix};
    append_range(Pythons, Prefixes);
    Torch Result{{Include, Include + FrontEnd.str()}, standardOf(Include)};
    for (const std::string &More :
         {holderOf("pybind11/pybind11.h", Bindings), pythonFolder(Pythons)})
      if (!More.empty() && !is_contained(Result.IncludeFolders, More))
        Result.IncludeFolders.push_back(More);
    return Result;
  }
  return std::nullopt;
}

} // namespace cudatidy::nvcc
