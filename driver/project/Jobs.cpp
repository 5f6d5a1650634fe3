// Turns the paths on the command line into jobs.

#include "driver/project/Jobs.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;

namespace cudatidy::project {

Expected<std::vector<Job>>
findJobs(ArrayRef<std::string> Paths,
         const std::optional<std::vector<std::string>> &Flags) {
  SmallString<128> Here, Real;
  sys::fs::real_path(".", Here);
  std::set<std::string> Files;
  for (const std::string &Path :
       Paths.empty() ? std::vector<std::string>{"."} : Paths.vec()) {
    if (std::error_code Failed = sys::fs::real_path(Path, Real))
      return createFileError(Path, Failed);
    if (!sys::fs::is_directory(Real)) {
      Files.emplace(Real);
      continue;
    }
    std::error_code Failed;
    for (sys::fs::recursive_directory_iterator Entry(Real, Failed, false), End;
         Entry != End && !Failed; Entry.increment(Failed))
      if (StringRef(Entry->path()).ends_with(".cu"))
        Files.insert(Entry->path());
  }
  std::vector<std::string> Line = Flags.value_or(std::vector<std::string>());
  Line.insert(Line.begin(), "nvcc");
  std::vector<Job> Jobs;
  for (const std::string &File : Files)
    Jobs.push_back({File, nvcc::translate({Here, File, Line, ""})});
  return Jobs;
}

} // namespace cudatidy::project
