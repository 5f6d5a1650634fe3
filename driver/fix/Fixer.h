// Makes the fixes of a report, first in memory and then on disk.
//
// Fixes that collide wait for a later pass, and one fix can uncover the next,
// so passes repeat until nothing is left to fix. Each pass is analysed again
// before it counts, and is taken back where the code no longer parses.

#pragma once

#include "driver/report/Workspace.h"
#include "clang/Tooling/Core/Replacement.h"

namespace cudatidy::fix {

struct Choice {
  bool Notes = false;  ///< Also the fixes that need judgement.
  bool Errors = false; ///< Also in files that do not parse.
};

/// All that the passes did to one file.
struct Change {
  std::string Original;
  clang::tooling::Replacements Edits;
  size_t Fixes = 0; ///< Of findings whose fix begins in this file.
};

class Fixer {
public:
  /// Reports on the workspace as it stands.
  using Analyse = llvm::function_ref<llvm::Expected<report::Report>()>;

  Fixer(report::Workspace &Files, Choice Wanted)
      : Files(Files), Wanted(Wanted) {}

  /// Fixes \p Found in the workspace, and returns what is left.
  llvm::Expected<report::Report> run(report::Report Found, Analyse Again);

  /// Writes the changes. A file that cannot be replaced is left alone, and is
  /// restored in the workspace. Returns whether all were written.
  bool write();

  /// By the files' names.
  const std::map<std::string, Change> &changes() const { return Changes; }

  /// The files that have fixes which were not made, each with the reason.
  const std::map<std::string, std::string> &leftAlone() const {
    return LeftAlone;
  }

private:
  using Pass = std::map<std::string, Change>;

  Pass plan(const report::Report &Found);
  void keep(Pass Done);
  void takeBack(const Pass &Done, const report::Failure &Broken);

  report::Workspace &Files;
  Choice Wanted;
  std::map<std::string, Change> Changes;
  std::map<std::string, std::string> LeftAlone;
};

} // namespace cudatidy::fix
