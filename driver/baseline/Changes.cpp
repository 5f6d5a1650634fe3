// Reads git's lists of changed and untracked files.

#include "driver/baseline/Changes.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Git.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using cudatidy::project::git;

namespace cudatidy::baseline {

/// git's answer of one line.
static Expected<std::string> ask(StringRef Folder, ArrayRef<StringRef> Words) {
  Expected<std::string> Line = git(Folder, Words);
  if (Line && !Line->empty())
    Line->pop_back();
  return Line;
}

Expected<std::string> Blob::read() const {
  return git(Repository, {"cat-file", "blob", Id});
}

static Error addChanges(const std::string &Top, StringRef Base, Changes &Out);

/// \p Base is empty if the submodule is new.
static Error addSubmodule(const std::string &Top, StringRef Base,
                          Changes &Out) {
  if (!sys::fs::exists(Top + "/.git"))
    return Error::success();
  Expected<std::string> Start =
      Base.empty() ? ask(Top, {"hash-object", "-t", "tree", "/dev/null"})
                   : Base.str();
  return Start ? addChanges(Top, *Start, Out) : Start.takeError();
}

/// Each record is ":OLD-MODE NEW-MODE OLD-ID NEW-ID STATUS" and a path, or for
/// a rename two paths, with a null after each.
static Error addRecords(const std::string &Top, StringRef Records,
                        Changes &Out) {
  constexpr StringLiteral SubmoduleMode = "160000";
  auto Next = [&] {
    StringRef Field;
    std::tie(Field, Records) = Records.split('\0');
    return Field;
  };
  while (!Records.empty()) {
    SmallVector<StringRef, 5> Words(split(Next().ltrim(':'), ' '));
    Words.resize(5);
    const StringRef OldMode = Words[0], NewMode = Words[1], OldId = Words[2];
    std::optional<Blob> Former;
    if (OldMode.starts_with("100"))
      Former = {Top, OldId.str()};
    if (Words[4].starts_with("R"))
      Out[Top + "/" + Next().str()] = Former;
    const std::string Path = Top + "/" + Next().str();
    if (NewMode != SubmoduleMode)
      // A link that leads somewhere else brings in that file.
      Out.try_emplace(Former ? Path : nvcc::realPath(Path), Former);
    else if (Error Failed =
                 addSubmodule(Path, OldMode == SubmoduleMode ? OldId : "", Out))
      return Failed;
  }
  return Error::success();
}

static Error addChanges(const std::string &Top, StringRef Base, Changes &Out) {
  std::string Records, Untracked;
  if (Error Failed =
          git(Top, {"diff", "--raw", "-z", "--no-abbrev", "--find-renames",
                    "--ignore-submodules=none", Base, "--"})
              .moveInto(Records))
    return Failed;
  if (Error Failed =
          git(Top, {"ls-files", "-z", "--others", "--exclude-standard"})
              .moveInto(Untracked))
    return Failed;
  if (Error Failed = addRecords(Top, Records, Out))
    return Failed;
  for (const StringRef Name : split(Untracked, '\0'))
    if (!Name.empty())
      Out.try_emplace(Top + "/" + Name.str());
  return Error::success();
}

Expected<Changes> changesSince(StringRef Revision, StringRef Folder) {
  Expected<std::string> Top = ask(Folder, {"rev-parse", "--show-toplevel"});
  if (!Top)
    return createStringError("--since needs a git repository: " +
                             toString(Top.takeError()));
  Expected<std::string> Base =
      ask(*Top, {"merge-base", "--end-of-options", Revision, "HEAD"});
  if (!Base) {
    consumeError(Base.takeError());
    return createStringError("--since: git knows no commit that '" + Revision +
                             "' and HEAD share; check the name, and in a "
                             "shallow clone fetch the whole history");
  }
  Changes Out;
  if (Error Failed = addChanges(nvcc::realPath(*Top), *Base, Out))
    return createStringError("--since: git: " + toString(std::move(Failed)));
  return Out;
}

} // namespace cudatidy::baseline
