// The project around the files of a run: its sources, the job that parses each,
// and the image that the job leaves in the cache.

#pragma once

#include "driver/link/SourceIndex.h"
#include "driver/project/Project.h"

namespace cudatidy::link {

/// What a run needs to know of the project beyond its own jobs.
struct Surroundings {
  project::Project &Code;
  /// The main files of the run, with those of its other shards.
  project::FileSet Checked;
  /// The files for which faults in their callers are to be found too.
  project::FileSet Changed;
};

class Catalog {
public:
  Catalog(const Surroundings &Around, llvm::vfs::FileSystem &Disk);

  const Surroundings &around() const { return Around; }
  /// That of the project which holds \p File. It is made on first use.
  const SourceIndex &indexAround(const std::string &File);
  /// The job for \p File that suits the program of \p Unit best.
  const project::Job &jobFor(const std::string &File, const project::Job &Unit);

  /// For each of \p Files, the length of the longest chain of calls that leads
  /// from it through the others. Taken in that order, few are parsed twice.
  llvm::StringMap<unsigned> levelsOf(ArrayRef<std::string> Files);

private:
  const SourceIndex::Files &sourcesIn(const project::Database &Build,
                                      const std::string &Root);

  const Surroundings &Around;
  llvm::vfs::FileSystem &Disk;
  /// The folder in which the command was started.
  const std::string Start;
  /// By database and folder.
  using Place = std::pair<const project::Database *, std::string>;
  std::map<Place, SourceIndex::Files> Listings;
  std::map<Place, SourceIndex> Indexes;
  std::map<Place, const SourceIndex *> ByFolder;
  std::map<std::string, std::vector<project::Job>> JobsByFile;
};

} // namespace cudatidy::link
