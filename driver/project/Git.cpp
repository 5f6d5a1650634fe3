// Chooses git's environment, and collects its output.

#include "driver/project/Git.h"
#include "driver/report/FileAccess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace cudatidy::project {

static Expected<std::string>
run(ArrayRef<StringRef> Line, std::optional<ArrayRef<StringRef>> Environment) {
  static const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on PATH");
  SmallString<128> Paths[2];
  FileRemover Removers[2];
  for (auto [Path, Remover] : zip(Paths, Removers)) {
    if (const auto Failed = sys::fs::createTemporaryFile("cuda-tidy", "", Path))
      return createFileError(Path, Failed);
    Remover.setFile(Path);
  }
  if (sys::ExecuteAndWait(*Program, Line, Environment,
                          {StringRef(), Paths[0], Paths[1]}) == 0)
    return report::readInput(Paths[0]);
  Expected<std::string> Complaint = report::readInput(Paths[1]);
  if (!Complaint)
    return Complaint;
  return createStringError(StringRef(*Complaint).split('\n').first);
}

/// A hook is given variables such as `GIT_INDEX_FILE=.git/index`, which hold
/// only for its own repository. As git does for a submodule, this drops all of
/// them but those that pass on `git -c`.
static std::vector<StringRef> environmentForAnyRepository() {
  const std::string Local =
      expectedToOptional(
          run({"git", "rev-parse", "--local-env-vars"}, std::nullopt))
          .value_or("");
  std::vector<StringRef> Kept;
  for (char *const *Each = environ; *Each; ++Each)
    if (const StringRef Name = StringRef(*Each).split('=').first;
        Name.starts_with("GIT_CONFIG_") ||
        !is_contained(split(Local, '\n'), Name))
      Kept.emplace_back(*Each);
  return Kept;
}

Expected<std::string> git(StringRef Folder, ArrayRef<StringRef> Words) {
  // The monitor is a program that the repository's own configuration names.
  SmallVector<StringRef> Line = {"git", "-C", Folder, "-c", "core.fsmonitor="};
  append_range(Line, Words);
  if (!sys::fs::exists(Folder + "/.git"))
    return run(Line, std::nullopt);
  static const std::vector<StringRef> Neutral = environmentForAnyRepository();
  return run(Line, Neutral);
}

} // namespace cudatidy::project
