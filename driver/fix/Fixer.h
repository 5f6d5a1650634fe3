// Makes the fixes of a report, first in memory and then on disk.
//
// Fixes are tried in groups. A trial makes the group's fixes, and then those of
// any findings that they uncover. It counts only if no new finding and no new
// error is left in any file that reads an edited one. A group that fails is
// split until the fix at fault stands alone, and only that one is refused.

#pragma once

#include "driver/fix/Harm.h"

namespace cudatidy::fix {

struct Choice {
  bool Notes = false;  ///< Also the fixes that need judgement.
  bool Errors = false; ///< Also in files that do not parse.
};

/// What the fixer asks of the run. Files go by their names in the workspace,
/// and reports are of the workspace as it stands.
class Reporter {
public:
  virtual ~Reporter() = default;

  /// The findings that may be fixed.
  virtual llvm::Expected<report::Report> report() = 0;

  /// Every finding of every main file that reads one of \p Names, also of those
  /// that the run was not asked about.
  virtual llvm::Expected<report::Report>
  reportOnReaders(const std::set<std::string> &Names) = 0;

  virtual bool isInProject(llvm::StringRef Name) = 0;
};

class Fixer {
public:
  Fixer(report::Workspace &Files, Choice Wanted, Reporter &Run)
      : Files(Files), Wanted(Wanted), Run(Run) {}

  /// Fixes \p Found in the workspace, and returns what is left, without the
  /// fixes that were refused.
  llvm::Expected<report::Report> run(report::Report Found);

  /// Writes the changes. A file that cannot be replaced is left alone, and is
  /// restored in the workspace. Returns whether all were written.
  bool write();

  const Changes &changes() const { return Made; }

  /// The files in which no fix is made, each with the reason.
  const std::map<std::string, std::string> &leftAlone() const {
    return LeftAlone;
  }

  /// The findings whose own fix would do harm, each with the reason.
  std::vector<std::pair<report::Finding, std::string>> refused() const;

private:
  /// Findings, by their indices in the report that run() was given.
  using Group = std::vector<size_t>;

  struct Trial {
    Changes Edits;
    report::Report Left;
    /// For each finding of Left, its index in the report before the trial.
    std::vector<std::optional<size_t>> Origins;
    Harm Done;
  };

  const report::Fix *allowedFix(const report::Finding &Found) const;
  llvm::Error barFiles();
  llvm::Error tryGroup(const Group &Members, std::vector<Group> &Waiting);
  llvm::Error settle(llvm::ArrayRef<size_t> Indices, Trial &Out);
  llvm::Error checkReaders(Trial &Tried);
  void takeBack(const Changes &Edits);
  void keep(Trial Tried);
  std::vector<size_t> indicesOf(const Group &Members) const;

  report::Workspace &Files;
  Choice Wanted;
  Reporter &Run;
  /// The report on the changes made so far, which have added no finding to it.
  report::Report Current;
  std::set<std::string> Failed; ///< Its failedUnits().
  Group Ids;                    ///< Which finding each of Current's is.
  Changes Made;
  std::map<std::string, std::string> LeftAlone;
  std::map<size_t, std::string> Refusals;
};

} // namespace cudatidy::fix
