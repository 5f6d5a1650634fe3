// Names and reads the project's files.

#include "driver/report/Workspace.h"
#include "driver/nvcc/Tree.h"
#include "driver/report/FileAccess.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy::report {

static std::string below(StringRef Folder, StringRef Path) {
  return (nvcc::isWithin(Path, Folder) ? Path.substr(Folder.size()).ltrim('/')
                                       : Path)
      .str();
}

std::string Workspace::nameOf(StringRef Path) const {
  return below(Root, Path);
}

std::string Workspace::pathOf(StringRef Name) const {
  SmallString<256> Path = Name;
  sys::path::make_absolute(Root, Path);
  return Path.str().str();
}

std::string Workspace::shown(StringRef Name) const {
  static const std::string Here = nvcc::realPath(".");
  return below(Here, pathOf(Name));
}

static std::string read(const std::string &Path) {
  // A baseline or a report may name a pipe, which need not end.
  if (!sys::fs::is_regular_file(Path))
    return "";
  return expectedToOptional(readInput(Path)).value_or("");
}

const SourceText &Workspace::text(StringRef Name) {
  for (const auto *Texts : {&Edited, &OnDisk})
    if (const auto Known = Texts->find(Name); Known != Texts->end())
      return Known->second;
  return OnDisk.try_emplace(Name, read(pathOf(Name))).first->second;
}

void Workspace::replace(StringRef Name, std::string Bytes) {
  Edited.insert_or_assign(Name, SourceText(Bytes));
  Replaced[pathOf(Name)] = std::move(Bytes);
}

void Workspace::restore(StringRef Name) {
  Edited.erase(Name);
  Replaced.erase(pathOf(Name));
}

std::string rootOf(ArrayRef<std::string> Files) {
  std::string Ours = nvcc::projectRoot(nvcc::realPath("."));
  if (Files.empty())
    return Ours;
  StringRef Common = sys::path::parent_path(Files.front());
  for (const std::string &File : Files)
    while (!nvcc::isWithin(File, Common))
      Common = sys::path::parent_path(Common);
  std::string Theirs = nvcc::projectRoot(Common);
  auto IsRepository = [](const std::string &Folder) {
    return sys::fs::exists(Folder + "/.git");
  };
  const bool AnyOfOurs =
      any_of(Files, [&](StringRef File) { return nvcc::isWithin(File, Ours); });
  return AnyOfOurs && (IsRepository(Ours) || !IsRepository(Theirs)) ? Ours
                                                                    : Theirs;
}

} // namespace cudatidy::report
