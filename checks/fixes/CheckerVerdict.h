// Judges a checking macro or function by running it in every build.

#pragma once

#include "checks/fixes/CheckerRun.h"

namespace cudatidy {

/// A macro or function that makes the call which it is given exactly once in
/// every build, and reacts to a failure.
struct Checker {
  enum class Fitness : uint8_t {
    /// It does nothing on a success, and stops the program on a failure.
    Safe,
    /// It returns, jumps or throws, and so changes the function's flow.
    Leaves,
    /// It may go on after a failure, or do something after a success.
    Unproven,
  };

  std::string Name;
  Fitness Is = Fitness::Safe;
  /// It is one statement with its semicolon, and so may stand before an `else`.
  bool IsOneStatement = true;
  /// The variables that it declares, which would hide the call's own.
  Words Declares;
  /// The user's macros and declarations that must be known where it stands.
  std::map<std::string, std::vector<SourceLocation>> Needs;
};

/// Empty if \p Name is no checker, or would do harm as one.
std::optional<Checker> judgeChecker(StringRef Name,
                                    const CheckerRun::Setting &Given,
                                    Directives &Text);

} // namespace cudatidy
