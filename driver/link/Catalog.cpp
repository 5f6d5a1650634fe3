#include "driver/link/Catalog.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Ignore.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace cudatidy::link {

/// Each source is read for the index. A larger tree is cut down to the folder
/// around the file that has no more.
constexpr size_t MostSources = 2000;

/// A worker is in the folder of its own command, but planning goes by the one
/// in which the user is.
static auto visit(StringRef Folder) {
  std::string Former = nvcc::realPath(".");
  std::ignore = sys::fs::set_current_path(Folder);
  return scope_exit([Former = std::move(Former)] {
    std::ignore = sys::fs::set_current_path(Former);
  });
}

Catalog::Catalog(const Surroundings &Around, vfs::FileSystem &Disk)
    : Around(Around), Disk(Disk), Start(nvcc::realPath(".")) {}

const SourceIndex::Files &Catalog::sourcesIn(const project::Database &Build,
                                             const std::string &Root) {
  const auto [Entry, IsNew] = Listings.try_emplace({&Build, Root});
  if (!IsNew)
    return Entry->second;
  project::FileSet Found;
  copy_if(Around.Checked, std::inserter(Found, Found.end()),
          [&](StringRef File) { return nvcc::isWithin(File, Root); });
  // The nearest database may be that of a project further up.
  const bool IsBuilt = Build.listsFileWithin(Root);
  for (const std::string &File : make_first_range(Build.Commands))
    if (IsBuilt && !project::isExcluded(File))
      Found.insert(File);
  // A build that lists no .cu file has rules of its own for them.
  if ((!IsBuilt ||
       none_of(make_first_range(Build.Commands), nvcc::isCudaFile)) &&
      !nvcc::isCommonGround(Root))
    copy_if(project::codeBelow(Root).Own, std::inserter(Found, Found.end()),
            nvcc::isSource);
  return Entry->second = {Found.begin(), Found.end()};
}

const SourceIndex &Catalog::indexAround(const std::string &File) {
  const project::Database &Build = Around.Code.plannerOf(File).database();
  const std::string Folder = sys::path::parent_path(File).str();
  const SourceIndex *&Known = ByFolder[{&Build, Folder}];
  if (Known)
    return *Known;
  const TimeTraceScope Timed("SourceIndex");
  const auto Return = visit(Start);
  std::string Root = nvcc::projectRoot(Folder);
  // What git ignores is no part of the project around it.
  if (project::isIgnored(Folder, Root, /*IsFolder=*/true))
    Root =
        nvcc::isWithin(Folder, Start) && project::isIgnored(Start, Root, true)
            ? Start
            : Folder;
  SourceIndex::Files Sources = sourcesIn(Build, Root);
  while (Sources.size() > MostSources && Root != Folder) {
    Root = Folder.substr(0, Folder.find('/', Root.size() + 1));
    erase_if(Sources,
             [&](StringRef Each) { return !nvcc::isWithin(Each, Root); });
  }
  Known =
      &Indexes.try_emplace({&Build, Root}, Sources, Build, Disk).first->second;
  return *Known;
}

const project::Job &Catalog::jobFor(const std::string &File,
                                    const project::Job &Unit) {
  std::vector<project::Job> &Jobs = JobsByFile[File];
  if (Jobs.empty()) {
    const auto Return = visit(Start);
    Around.Code.plannerOf(File).addJobs({File}, Jobs);
  }
  const auto Same = find_if(Jobs, [&](const project::Job &Each) {
    return targetOf(Each.Original) == targetOf(Unit.Original);
  });
  return Same == Jobs.end() ? Jobs.front() : *Same;
}

StringMap<unsigned> Catalog::levelsOf(ArrayRef<std::string> Files) {
  StringMap<std::vector<StringRef>> Callees;
  for (const std::string &File : Files)
    for (const std::string &Caller : indexAround(File).callersOf(File))
      Callees[Caller].push_back(File);
  StringMap<unsigned> Levels;
  auto LevelOf = [&](auto &Self, StringRef File) -> unsigned {
    if (const auto [Entry, IsNew] = Levels.try_emplace(File); !IsNew)
      return Entry->second;
    unsigned Level = 0;
    for (const StringRef Callee : Callees.lookup(File))
      Level = std::max(Level, Self(Self, Callee) + 1);
    return Levels[File] = Level;
  };
  for (const std::string &File : Files)
    LevelOf(LevelOf, File);
  return Levels;
}

} // namespace cudatidy::link
