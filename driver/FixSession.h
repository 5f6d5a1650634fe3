// `--fix` and `--diff`: connects the fixer to a run, and tells what it did.

#pragma once

#include "driver/CommandLine.h"
#include "driver/Readers.h"
#include "driver/baseline/Baseline.h"

namespace cudatidy::driver {

class FixSession : fix::Reporter {
public:
  /// What \p Known accounts for is not fixed.
  FixSession(project::Project &Code, const project::Plan &Work,
             ResultPool &Results, llvm::ArrayRef<baseline::Baseline> Known,
             report::Workspace &Files)
      : Code(Code), Work(Work), Results(Results), Known(Known), Files(Files) {}

  /// Fixes \p Found or prints the patch, and gives the report to show. Adds to
  /// \p Summary what was done.
  llvm::Expected<report::Report> run(const Request &Asked, report::Report Found,
                                     std::string &Summary);

private:
  llvm::Expected<report::Report> report() override;
  llvm::Expected<report::Report>
  reportOnReaders(const std::set<std::string> &Names) override;
  bool isInProject(llvm::StringRef Name) override;

  project::Project &Code;
  const project::Plan &Work;
  ResultPool &Results;
  llvm::ArrayRef<baseline::Baseline> Known;
  report::Workspace &Files;
  Readers Affected{Code, Work.Jobs, Results};
};

} // namespace cudatidy::driver
