// Holds a file and a check against the paths, `--exclude` and `--checks`.

#include "driver/RunScope.h"
#include "checks/Registry.h"
#include "clang-tidy/GlobList.h"
#include "driver/lint/Configuration.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Ignore.h"

using namespace llvm;
using cudatidy::project::Job;

namespace cudatidy::driver {

RunScope::RunScope(ArrayRef<std::string> Given, ArrayRef<Job> Jobs,
                   project::Project &Code)
    : Code(&Code), Paths{} {
  if (Given.empty())
    Paths.insert(nvcc::realPath("."));
  for (const std::string &Path : Given)
    Paths.insert(nvcc::realPath(Path));
  for (const Job &Each : Jobs) {
    Parsed.insert(Each.File);
    // A database may list files outside the current folder.
    if (Each.OnBehalfOf.empty())
      Paths.insert(Each.File);
  }
}

bool RunScope::isAsked(const std::string &File) const {
  return !project::isExcluded(File) && any_of(Paths, [&](StringRef Path) {
    return nvcc::isWithin(File, Path);
  });
}

bool RunScope::ranAllReadersOf(const std::string &File) {
  const auto [Entry, IsNew] = RanAllReaders.try_emplace(File, true);
  if (IsNew && Code)
    Entry->second = all_of(Code->readersOf({File}), [&](const Job &Reader) {
      return Parsed.count(Reader.File) || isAsked(Reader.File);
    });
  return Entry->second;
}

/// The entries of a check that no longer exists are not worth keeping. An entry
/// has no severity, so a run that hides some may have hidden any.
static bool isTurnedOff(StringRef Check, StringRef File) {
  const auto Options = expectedToOptional(lint::optionsFor(File));
  return is_contained(checkNames(), Check) && Options &&
         (!clang::tidy::GlobList(Options->Checks.value_or(""))
               .contains(Check) ||
          lint::minSeverityOf(*Options) > Severity::Low);
}

bool RunScope::covers(const std::string &File, StringRef Check) {
  return isAsked(File) && !isTurnedOff(Check, File) && ranAllReadersOf(File);
}

} // namespace cudatidy::driver
