// Finds the other targets of a file that run code which the first parse did not
// see, so that no target is parsed for nothing.

#pragma once

#include "analysis/syntax/Program.h"
#include "driver/lint/PreprocessorLog.h"

namespace cudatidy::lint {

/// A stretch of the user's code, or a macro's definition, in a false `#if`.
struct HiddenCode {
  std::string File;
  unsigned Offset = 0;
  unsigned Line = 0;
  bool RunsOnHost = false;
  bool RunsOnDevice = false;
};

/// What \p Seen skipped, if `__CUDA_ARCH__` may be the cause. Left out is code
/// in header functions that neither the main file nor \p Wanted uses.
std::vector<HiddenCode> findHiddenCode(const Program &Code,
                                       const PreprocessorLog &Seen,
                                       ArrayRef<std::string> Wanted);

/// As few of \p Targets as show all of \p Hidden that any of them runs. The
/// first of them is the one that \p Invocation parsed.
std::vector<std::string> targetsThatShow(std::vector<HiddenCode> Hidden,
                                         ArrayRef<std::string> Targets,
                                         const CompilerInvocation &Invocation,
                                         SourceCache &Files);

} // namespace cudatidy::lint
