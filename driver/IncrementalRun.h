// Keeps the results of some jobs up to date with a workspace.

#pragma once

#include "driver/lint/Run.h"
#include "driver/report/Workspace.h"

namespace cudatidy::driver {

class IncrementalRun {
public:
  IncrementalRun(llvm::ArrayRef<project::Job> Jobs, report::Workspace &Files,
                 bool ShowProgress)
      : Jobs(Jobs), Files(Files), ShowProgress(ShowProgress) {}

  /// Runs all jobs the first time, and later those that read a file which the
  /// workspace has replaced or restored since.
  llvm::Expected<report::Report> report();

private:
  bool isOutdated(const lint::Result &Found) const;

  llvm::ArrayRef<project::Job> Jobs;
  report::Workspace &Files;
  bool ShowProgress;
  std::vector<lint::Result> Results;
  lint::Overlay Analysed;
};

} // namespace cudatidy::driver
