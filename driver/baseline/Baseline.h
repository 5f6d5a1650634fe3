// The findings that are known already, and how a run's are matched with them.

#pragma once

#include "driver/report/Workspace.h"

namespace cudatidy::baseline {

struct Entry {
  std::string File; ///< Its name in the workspace.
  std::string Check;
  report::Identity Id;
};

struct Baseline {
  /// One for each finding, so equal findings have equal entries.
  std::vector<Entry> Findings;

  /// The main files that cannot be analysed whole.
  std::set<std::string> Failures;
};

Baseline baselineOf(const report::Report &Found);

/// Those of \p Entries that account for none of \p Found.
std::vector<Entry> unpaired(llvm::ArrayRef<Entry> Entries,
                            llvm::ArrayRef<Entry> Found,
                            report::Workspace &Files);

/// Moves what any of \p Known accounts for to the known part of \p Found. Each
/// entry accounts for at most one finding.
void putAside(llvm::ArrayRef<Baseline> Known, report::Workspace &Files,
              report::Report &Found);

} // namespace cudatidy::baseline
