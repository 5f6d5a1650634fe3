// Which of a project's files include which, by their text alone: an include in
// a false `#if` counts too.

#pragma once

#include "driver/project/CodeFiles.h"
#include "driver/project/Commands.h"

namespace cudatidy::project {

class IncludeGraph {
public:
  IncludeGraph(const Database &Build, Commands &Known, nvcc::Inference &Infer)
      : Build(Build), Known(Known), Infer(Infer) {}

  const nvcc::Reach &reachOf(const std::string &File);

  /// Whether \p File is compiled by itself even if another file includes it.
  bool isProgram(const std::string &File);

  /// The files that are seen through one of \p Files. Of two that include each
  /// other, the first stands for both.
  FileSet includedBy(llvm::ArrayRef<std::string> Files);

  /// The main files through which the build compiles \p File.
  std::vector<std::string> includersOf(const std::string &File);

  /// Every source that an edit of \p File may break, even one that is excluded
  /// or that the database does not list.
  std::vector<std::string> readersOf(const std::string &File);

private:
  const FileSet &codeAround(const std::string &File, Excluded Rule);
  bool mayBeIncluded(const std::string &File, const FileSet &Candidates);
  std::vector<std::string> outermost(std::vector<std::string> Files);

  const Database &Build;
  Commands &Known;
  nvcc::Inference &Infer;
  std::map<std::string, nvcc::Reach> Reaches;
  std::map<std::string, FileSet> FilesRead;
  std::map<std::pair<std::string, Excluded>, FileSet> Neighbourhoods;
};

} // namespace cudatidy::project
