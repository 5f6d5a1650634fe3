// Matches paths against patterns in git's syntax.

#include "driver/project/Ignore.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

using namespace llvm;

namespace cudatidy::project {

static cl::list<std::string> Excludes(
    "exclude", cl::CommaSeparated, cl::value_desc("patterns"),
    cl::desc("Leave out these files and folders, written as in .gitignore"),
    cl::cat(optionCategory()));

namespace {

struct Pattern {
  explicit Pattern(StringRef Line) {
    Negated = Line.consume_front("!");
    OnlyFolders = Line.consume_back("/");
    if (!Line.contains('/'))
      Parts.emplace_back("**");
    for (StringRef Part : split(Line, '/'))
      if (!Part.empty() && Part != ".")
        Parts.emplace_back(Part);
    // `a/**` names what is inside the folder, and not the folder.
    if (Line.ends_with("/**"))
      Parts.emplace_back("*");
  }

  /// \p Path is relative to the folder in which the pattern was given.
  bool matches(StringRef Path, bool IsFolder) const {
    // Which numbers of parts can have matched the names so far.
    SmallVector<bool> Matched(Parts.size() + 1), Next;
    Matched[0] = true;
    for (StringRef Name : split(Path, '/')) {
      Next.assign(Matched.size(), false);
      for (size_t I = 0; I < Parts.size(); ++I) {
        if (!Matched[I])
          continue;
        if (Parts[I] == "**")
          Next[I] = Next[I + 1] = Matched[I + 1] = true;
        else if (fnmatch(Parts[I].c_str(), Name.str().c_str(), 0) == 0)
          Next[I + 1] = true;
      }
      Matched = Next;
    }
    return Matched.back() && (IsFolder || !OnlyFolders);
  }

  std::vector<std::string> Parts;
  bool Negated;
  bool OnlyFolders;
};

struct Rules {
  std::vector<Pattern> Patterns;
  bool IsTop = false;
};

} // namespace

static const Rules &rulesIn(StringRef Folder) {
  static StringMap<Rules> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Folder);
  if (!IsNew)
    return Entry->second;
  Entry->second.IsTop = nvcc::projectRoot(Folder) == Folder;
  if (const auto Text = MemoryBuffer::getFile(Folder + "/.gitignore")) {
    StringRef Lines = (*Text)->getBuffer();
    Lines.consume_front("\xEF\xBB\xBF");
    for (StringRef Line : split(Lines, '\n'))
      if (Line = Line.rtrim(); !Line.empty() && !Line.starts_with("#"))
        Entry->second.Patterns.emplace_back(Line);
  }
  return Entry->second;
}

/// The last pattern of the nearest file that has a match decides.
static bool isNamed(StringRef Path, bool IsFolder) {
  for (StringRef Folder = sys::path::parent_path(Path); Folder.size() > 1;
       Folder = sys::path::parent_path(Folder)) {
    const Rules &Here = rulesIn(Folder);
    for (const Pattern &Each : reverse(Here.Patterns))
      if (Each.matches(Path.drop_front(Folder.size() + 1), IsFolder))
        return !Each.Negated;
    if (Here.IsTop)
      break;
  }
  return false;
}

bool isIgnored(StringRef Path, StringRef Wanted, bool IsFolder) {
  static StringMap<bool> Known;
  for (; Path.size() > 1 && !nvcc::isWithin(Wanted, Path);
       Path = sys::path::parent_path(Path), IsFolder = true) {
    const auto [Entry, IsNew] = Known.try_emplace(Path);
    if (IsNew)
      Entry->second = isNamed(Path, IsFolder);
    if (Entry->second)
      return true;
  }
  return false;
}

bool isExcluded(StringRef Path, bool IsFolder) {
  static const std::string Here = nvcc::realPath(".");
  for (const std::string &Given : Excludes) {
    const Pattern Each(Given);
    // A path that exists may be spelled in any way, as a shell completes it.
    if (sys::fs::exists(Given) && nvcc::isWithin(Path, nvcc::realPath(Given)))
      return true;
    bool Folder = IsFolder;
    for (StringRef Part = Path; Part.size() > 1 && !nvcc::isWithin(Here, Part);
         Part = sys::path::parent_path(Part), Folder = true)
      if (Each.matches(
              Part.drop_front(nvcc::isWithin(Part, Here) ? Here.size() : 0)
                  .ltrim('/'),
              Folder))
        return true;
  }
  return false;
}

} // namespace cudatidy::project
