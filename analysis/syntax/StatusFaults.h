// The statuses that nobody looks at. The syntax finds the calls, and the host
// engine says what became of each. Ask with `Analysis::get<StatusFaults>()`.

#pragma once

#include "analysis/Analysis.h"
#include "analysis/host/HostFacts.h"

namespace cudatidy {

struct StatusFault {
  enum class Fault : uint8_t { Dropped, Overwritten, NeverRead };

  const CallExpr *Call;
  const FunctionDecl *Within;
  models::Library Library;
  Fault Is;
  host::StatusFate Fate;
  bool IsRelease = false;
  /// The call may fail in the normal course of things.
  bool IsQuery = false;
  /// The parameter of the function that is given the status and ignores it.
  const ParmVarDecl *IgnoredBy = nullptr;
  /// Where the body of a macro, given the whole call, drops it.
  SourceLocation InMacro;
};

struct StatusFaults {
  std::vector<StatusFault> All;

  static StatusFaults compute(Analysis &Unit);
};

/// The library whose status \p Call returns.
models::Library libraryOf(const CallExpr *Call);

/// If \p Call is a whole argument of a macro, the place where the macro's body
/// uses it.
SourceLocation macroAround(const CallExpr *Call, const ASTContext &Context);

} // namespace cudatidy
