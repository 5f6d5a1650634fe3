// What the user has asked of the command.

#pragma once

#include "driver/fix/Fixer.h"

namespace cudatidy::driver {

enum class Format { Text, Json, Sarif, GitHub, GitLab, Html };

struct Request {
  std::vector<std::string> Paths;
  std::optional<std::vector<std::string>> Flags; ///< What follows `--`.

  bool ListChecks = false;
  bool PrintModulePath = false;
  std::string Explain;

  /// Which fixes to make; with Diff, only to show.
  std::optional<fix::Choice> Fixes;
  bool Diff = false;

  std::string Baseline, NewBaseline, Since;
  report::Shard Part;
  bool Merge = false; ///< The paths are JSON reports.

  Format Output = Format::Text;
  bool Colour = false;
  bool Excerpts = true;
  bool Statistics = false;
  bool Quiet = false;
};

/// Also sets the options that other parts of the command declare. Ends the
/// program after `--help` and `--version`.
llvm::Expected<Request> parseCommandLine(llvm::ArrayRef<const char *> Words);

} // namespace cudatidy::driver
