// Decides which files are parsed, and through which the others are seen.

#pragma once

#include "driver/project/IncludeGraph.h"
#include "driver/project/Job.h"

namespace cudatidy::project {

/// The work that a call asks for.
struct Plan {
  std::vector<Job> Jobs;

  /// The files on the command line. No filter hides their findings.
  FileSet Named;
  /// Those of them without which the run is incomplete.
  FileSet Required;

  /// Code among what was asked for that no job answers for, each file with the
  /// reason why it is left out unless some job turns out to read it.
  std::map<std::string, llvm::StringRef> Unplanned;
};

/// Plans the work on the files that share one database, or have none.
class Planner {
public:
  /// \p Flags are the arguments after `--`.
  Planner(const Database &Build, std::optional<std::vector<std::string>> Flags)
      : Build(Build), HasFlags(Flags), Known(Build, std::move(Flags), Infer) {}

  void wantFile(const std::string &File);
  void wantFolder(llvm::StringRef Folder);
  void wantBuild();
  void plan(Plan &Out);

  /// Adds the jobs that read any of \p Files, whether they were wanted or not.
  void addReaders(const FileSet &Files, std::vector<Job> &Out);
  /// Adds a copy of \p Model for each way in which its file is compiled.
  void addJobs(const Job &Model, std::vector<Job> &Out);
  const Database &database() const { return Build; }

private:
  FileSet ownCodeBelow(llvm::StringRef Folder);
  bool usesCuda(const std::string &File);
  std::vector<std::string> choose();
  /// The files to parse, each with whether it is only borrowed for others.
  std::map<std::string, bool> mainFilesFor(llvm::ArrayRef<std::string> Chosen);
  void noteSystemHeaders(const Job &Of, Plan &Out);

  const Database &Build;
  bool HasFlags;
  nvcc::Inference Infer;
  Commands Known;
  IncludeGraph Graph{Build, Known, Infer};
  FileSet Wanted;
  FileSet Named;
  FileSet Unbuilt; ///< In a wanted folder, and left to the database to choose.
  FileSet Foreign;
};

/// Whether `--only-cuda` was given.
bool onlyCuda();

} // namespace cudatidy::project
