// Keeps the results of jobs while a workspace changes, as it does under
// `--fix`. A job is run only if it has not met that text of its files before.

#pragma once

#include "driver/link/Catalog.h"

#include "driver/lint/Run.h"
#include "driver/project/Planner.h"
#include "driver/report/Workspace.h"

namespace cudatidy::driver {

class ResultPool {
public:
  ResultPool(report::Workspace &Files, const link::Surroundings &Around,
             bool ShowProgress)
      : Files(Files), Around(Around), ShowProgress(ShowProgress) {}

  /// What the user is told of \p Work.
  llvm::Expected<report::Report> report(const project::Plan &Work);

  /// All that \p Jobs find, with no filter and whatever `--checks` turns off.
  llvm::Expected<report::Report> fullReport(llvm::ArrayRef<project::Job> Jobs);

  /// Whether \p Job, when report() ran it, read any of \p Paths.
  bool hasRead(const project::Job &Job, const project::FileSet &Paths);

private:
  struct Version {
    lint::Result Found;
    uint64_t EditsSeen; ///< editsIn(Found) when it was made.
  };

  llvm::Expected<std::vector<lint::Result>>
  resultsOf(llvm::ArrayRef<project::Job> Jobs, lint::CheckSet Checks);
  std::vector<Version> &versionsOf(const project::Job &Job,
                                   lint::CheckSet Checks);
  uint64_t editsIn(const lint::Result &Found);

  report::Workspace &Files;
  const link::Surroundings &Around;
  bool ShowProgress;
  std::map<std::vector<std::string>, std::vector<Version>> ByJob;
};

} // namespace cudatidy::driver
