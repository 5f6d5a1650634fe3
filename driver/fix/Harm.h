// Compares the reports from before and after some edits.

#pragma once

#include "driver/fix/Edits.h"
#include "driver/report/Workspace.h"

namespace cudatidy::fix {

/// For each of \p After, the index in \p Before of the finding that it was
/// before \p Edits, or none if it is new. Those of \p Before at the indices
/// \p Fixed must be gone, so one that is still there counts as new.
std::vector<std::optional<size_t>>
originsOf(llvm::ArrayRef<report::Finding> After,
          llvm::ArrayRef<report::Finding> Before, const Changes &Edits,
          llvm::ArrayRef<size_t> Fixed = {});

/// Why some edits must not be made.
struct Harm {
  /// Of the first harm that was added; empty if there is none.
  std::string Reason;
  /// The files and functions in which it shows, where its cause is likeliest.
  std::set<std::pair<std::string, std::string>> Sites;

  explicit operator bool() const { return !Reason.empty(); }

  void addFinding(const report::Finding &New, report::Workspace &Files);
  void addFailures(const report::Report &Before, const report::Report &After,
                   report::Workspace &Files);

private:
  void add(const report::Span &At, const llvm::Twine &Why,
           report::Workspace &Files);
};

} // namespace cudatidy::fix
