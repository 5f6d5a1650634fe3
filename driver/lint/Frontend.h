// Runs Clang's frontend for a job, and keeps what it read and what went wrong.

#pragma once

#include "analysis/cache/Inputs.h"
#include "driver/lint/Result.h"
#include "driver/lint/SourceCache.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendAction.h"

namespace cudatidy::lint {

/// Keeps the one error that best explains the rest.
class Errors : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Its Unit is left for the caller.
  std::optional<Failure> First;

  /// Whether a file is missing or unreadable, however it is parsed.
  bool LacksFile = false;

private:
  bool WantsUsersPlace = false;
};

std::shared_ptr<clang::CompilerInvocation>
createInvocation(llvm::ArrayRef<std::string> CommandLine,
                 cache::Recorder &Files, Errors &Seen);

void execute(const clang::CompilerInvocation &Invocation,
             clang::FrontendAction &Action, SourceCache &Files, Errors &Seen);

} // namespace cudatidy::lint
