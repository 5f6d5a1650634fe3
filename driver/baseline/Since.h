// `--since`: the former text of the changed files is analysed too, and what it
// shows is the baseline. So a fault counts as brought wherever it lies, as with
// a leak whose `cudaFree` was removed, and an old one in a changed file does
// not.

#pragma once

#include "driver/baseline/Baseline.h"
#include "driver/baseline/Changes.h"
#include "driver/nvcc/Inference.h"
#include "driver/project/Job.h"

namespace cudatidy::baseline {

class Since {
public:
  /// Reports on \p Jobs, with the text that \p Files gives.
  using Analyse = llvm::function_ref<llvm::Expected<report::Report>(
      llvm::ArrayRef<project::Job> Jobs, report::Workspace &Files)>;

  Since(Changes Changed, std::vector<project::Job> All);

  /// The jobs that may read a changed file.
  std::vector<project::Job> affectedJobs();

  bool isChanged(const std::string &File) const { return Changed.count(File); }

  /// What was known before the changes, as far as it bears on \p Now.
  llvm::Expected<Baseline> baselineFor(const report::Report &Now,
                                       const report::Workspace &Files,
                                       Analyse Run);

private:
  const std::set<std::string> &filesOf(const project::Job &Job);
  bool mayReadChange(const std::string &File);
  bool existed(const std::string &File) const;
  std::vector<project::Job> formerJobs(const report::Report &Now,
                                       const report::Workspace &Files);

  Changes Changed;
  llvm::StringSet<> ChangedNames; ///< Without their folders.
  std::vector<project::Job> All;
  nvcc::Inference Infer;
  std::map<const project::Job *, std::set<std::string>> FilesOf;
  llvm::StringMap<bool> MayReadChange;
};

} // namespace cudatidy::baseline
