// Asks git what it ignores, and matches paths against patterns in its syntax.

#include "driver/project/Ignore.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Git.h"
#include "driver/project/Options.h"
#include "driver/report/Escape.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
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
  std::string Top; ///< Of the project to which the folder belongs.
};

} // namespace

static const Rules &rulesIn(StringRef Folder) {
  static StringMap<Rules> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Folder);
  if (!IsNew)
    return Entry->second;
  Entry->second.Top = nvcc::projectRoot(Folder);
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
    if (Here.Top == Folder)
      break;
  }
  return false;
}

/// The files and whole folders that git ignores in the repository at \p Top,
/// or null if there is none or git does not answer.
static const StringSet<> *ignoredByGit(StringRef Top) {
  static StringMap<std::optional<StringSet<>>> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Top);
  std::optional<StringSet<>> &Ignored = Entry->second;
  if (IsNew && sys::fs::exists(Top + "/.git")) {
    if (Expected<std::string> Names =
            git(Top, {"ls-files", "-z", "--others", "--ignored",
                      "--exclude-standard", "--directory"})) {
      Ignored.emplace();
      for (const StringRef Name : split(*Names, '\0'))
        if (!Name.empty())
          Ignored->insert((Top + "/" + Name.rtrim('/')).str());
    } else {
      report::tell("note", "leaving out all that .gitignore names, as git does "
                           "not say what it tracks: " +
                               toString(Names.takeError()));
    }
  }
  return Ignored ? &*Ignored : nullptr;
}

static bool isIgnoredItself(StringRef Path, bool IsFolder) {
  StringRef Folder = sys::path::parent_path(Path);
  const std::string &Top = rulesIn(Folder).Top;
  const StringSet<> *Ignored = ignoredByGit(Top);
  // git does not look into an ignored folder, which may hold a project too.
  for (; Ignored && Folder.size() > Top.size();
       Folder = sys::path::parent_path(Folder))
    if (Ignored->contains(Folder))
      Ignored = nullptr;
  return Ignored ? Ignored->contains(Path) : isNamed(Path, IsFolder);
}

bool isIgnored(StringRef Path, StringRef Wanted, bool IsFolder) {
  static StringMap<bool> Known;
  for (; Path.size() > 1 && !nvcc::isWithin(Wanted, Path);
       Path = sys::path::parent_path(Path), IsFolder = true) {
    const auto [Entry, IsNew] = Known.try_emplace(Path);
    if (IsNew)
      Entry->second = isIgnoredItself(Path, IsFolder);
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
