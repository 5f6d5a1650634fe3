// Hands each path to the planner for its database.

#include "driver/project/Project.h"
#include "driver/nvcc/Tree.h"
#include "driver/report/Workspace.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy::project {

Expected<Plan> Project::plan(ArrayRef<std::string> Paths) {
  const std::string Current = ".";
  for (const std::string &Path : Paths.empty() ? ArrayRef(Current) : Paths) {
    SmallString<256> Real;
    if (const std::error_code Failed = sys::fs::real_path(Path, Real))
      return createFileError(Path, Failed);
    const bool IsFolder = sys::fs::is_directory(Real);
    if (!IsFolder && !sys::fs::is_regular_file(Real))
      return createStringError("'" + Path + "' is not a file or a folder");
    Expected<const Database &> Build =
        Known.around(IsFolder ? Real.str() : sys::path::parent_path(Real));
    if (!Build)
      return Build.takeError();
    // A link to a file belongs to the project in which the link lies.
    std::string Root = nvcc::projectRoot(IsFolder ? Real.str().str()
                                                  : nvcc::realFolderOf(Path));
    Planner &Part =
        Planners.try_emplace(Build->Path, *Build, Flags).first->second;
    if (Paths.empty() && !Build->Path.empty()) {
      Part.wantBuild();
      // In a build folder outside the sources, the project is the database's.
      if (!Build->listsFileWithin(Root))
        Root = report::rootOf(
            SmallVector<std::string>(make_first_range(Build->Commands)));
    } else if (IsFolder) {
      Part.wantFolder(Real);
    } else {
      Part.wantFile(Real.str().str());
    }
    Roots.insert(std::move(Root));
  }
  Plan Work;
  for (Planner &Part : make_second_range(Planners))
    Part.plan(Work);
  sort(Work.Jobs, [](const Job &A, const Job &B) {
    return std::tie(A.File, A.How.Command.CommandLine) <
           std::tie(B.File, B.How.Command.CommandLine);
  });
  return Work;
}

std::vector<Job> Project::readersOf(const FileSet &Files) {
  std::vector<Job> Jobs;
  for (Planner &Part : make_second_range(Planners))
    Part.addReaders(Files, Jobs);
  return Jobs;
}

Planner &Project::plannerOf(const std::string &File) {
  for (Planner &Part : make_second_range(Planners))
    if (Part.database().Commands.count(File))
      return Part;
  return Planners.begin()->second;
}

bool Project::contains(StringRef File) const {
  return any_of(Roots,
                [&](StringRef Root) { return nvcc::isWithin(File, Root); });
}

} // namespace cudatidy::project
