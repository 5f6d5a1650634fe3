// Walks and measures folder trees.

#include "driver/nvcc/Tree.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy::nvcc {

std::string realPath(const Twine &Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

std::string realFolderOf(StringRef Path) {
  const StringRef Parent = sys::path::parent_path(Path);
  return realPath(Parent.empty() ? "." : Parent);
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

size_t distance(StringRef Path, StringRef File) {
  constexpr size_t Deepest = 1024;
  const size_t Shared =
      std::mismatch(Path.begin(), Path.end(), File.begin(), File.end()).first -
      Path.begin();
  return File.substr(Shared).count('/') * Deepest +
         Path.substr(Shared).count('/');
}

bool isCommonGround(StringRef Folder) {
  SmallString<128> Home;
  sys::path::home_directory(Home);
  return Folder.size() <= 1 || Folder == "/tmp" || isWithin(Home, Folder);
}

std::string projectRoot(StringRef Folder) {
  constexpr int LongestGap = 4;
  const std::string Here = realPath(".");
  StringRef Root = Folder;
  int Gap = 0;
  for (StringRef Above = Folder; !isCommonGround(Above);
       Above = sys::path::parent_path(Above), ++Gap) {
    auto Holds = [&](StringRef Name) {
      return sys::fs::exists(Above + "/" + Name);
    };
    if (Holds(".git"))
      return Above.str();
    static constexpr StringLiteral Marks[] = {
        "Makefile", "CMakeLists.txt", "setup.py",  "meson.build",
        "LICENSE",  "README",         "README.md", ".clang-tidy"};
    if (Above == Here || (Gap <= LongestGap && any_of(Marks, Holds))) {
      Root = Above;
      Gap = 0;
    }
  }
  return Root.str();
}

std::vector<std::string> foldersIn(StringRef Folder) {
  std::vector<std::string> Found;
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Folder, Failed), End;
       Entry != End && !Failed; Entry.increment(Failed))
    if (Entry->type() != sys::fs::file_type::regular_file)
      Found.push_back(Entry->path());
  sort(Found);
  return Found;
}

std::vector<std::string> filesBelow(StringRef Folder,
                                    function_ref<bool(StringRef, bool)> Skip,
                                    std::vector<std::string> *Links) {
  std::vector<std::string> Files, Folders = {Folder.str()};
  while (!Folders.empty()) {
    const std::string Next = std::move(Folders.back());
    Folders.pop_back();
    std::error_code Failed;
    for (sys::fs::directory_iterator Entry(Next, Failed, false), End;
         Entry != End && !Failed; Entry.increment(Failed)) {
      const std::string &Path = Entry->path();
      const sys::fs::file_type Type =
          Entry->type() == sys::fs::file_type::symlink_file ||
                  Entry->type() == sys::fs::file_type::type_unknown
              ? sys::fs::get_file_type(Path)
              : Entry->type();
      if (Type == sys::fs::file_type::regular_file && !Skip(Path, false))
        Files.push_back(Path);
      if (Type != sys::fs::file_type::directory_file ||
          sys::path::filename(Path).starts_with(".") || Skip(Path, true))
        continue;
      if (!sys::fs::is_symlink_file(Path))
        Folders.push_back(Path);
      else if (Links)
        Links->push_back(Path);
    }
  }
  sort(Files);
  return Files;
}

} // namespace cudatidy::nvcc
