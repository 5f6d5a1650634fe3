// Finds the work: which files to parse, and with which commands.

#pragma once

#include "driver/project/Planner.h"

namespace cudatidy::project {

class Project {
public:
  /// \p Flags are the arguments after `--`.
  explicit Project(std::optional<std::vector<std::string>> Flags)
      : Flags(std::move(Flags)), Known(/*Search=*/!this->Flags) {}

  /// The work on \p Paths, or with none on the project around the current
  /// folder. Its jobs are sorted by file. To be called once.
  llvm::Expected<Plan> plan(llvm::ArrayRef<std::string> Paths);

  /// The jobs that read any of \p Files, whether they were asked for or not.
  std::vector<Job> readersOf(const FileSet &Files);

  /// The planner whose database lists \p File, or else the first.
  Planner &plannerOf(const std::string &File);

  /// Whether \p File is in the project of a path that was asked for. An include
  /// folder, a link or a database may lead to files that are not.
  bool contains(llvm::StringRef File) const;

private:
  std::optional<std::vector<std::string>> Flags;
  Databases Known;
  std::map<std::string, Planner> Planners;
  FileSet Roots;
};

} // namespace cudatidy::project
