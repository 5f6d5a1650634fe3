// Finds the jobs whose result an edit may change: those of the run that read
// the edited files, and those of the rest of the project.

#pragma once

#include "driver/ResultPool.h"
#include "driver/project/Project.h"

namespace cudatidy::driver {

class Readers {
public:
  /// \p Results must have run \p Jobs.
  Readers(project::Project &Code, llvm::ArrayRef<project::Job> Jobs,
          ResultPool &Results)
      : Code(Code), Jobs(Jobs), Results(Results) {}

  /// Quickest if the first call has all the files that later ones will have.
  std::vector<project::Job> of(const project::FileSet &Paths);

private:
  project::Project &Code;
  llvm::ArrayRef<project::Job> Jobs;
  ResultPool &Results;
  /// The project's readers of the files asked about so far. They are not
  /// planned anew for each call, so that their results can be used again.
  project::FileSet Watched;
  std::vector<project::Job> OfWatched;
};

} // namespace cudatidy::driver
