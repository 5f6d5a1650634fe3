// Parses a file once, for one target, and runs the checks on it.

#pragma once

#include "analysis/link/Image.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "driver/lint/HiddenCode.h"
#include "driver/lint/OwnLayers.h"
#include "driver/project/Job.h"

namespace cudatidy::lint {

struct Parsed {
  Result Found; ///< Without the parser's errors.
  Errors Problems;
  PreprocessorLog Users;
  std::vector<HiddenCode> Hidden;
  /// Set if the workplace asks for it.
  std::optional<link::Image> Bodies;
  /// If so, the checks were not run.
  bool MayHaveLostTemplates = false;
  /// It has an error that a shortcut may have caused, so nor were they then.
  bool NeedsPlainParse = false;
};

/// Which bodies of functions in system headers are left out.
enum class Skipping { All, Needless, None };

/// \p IsPlain says that no shortcut is taken.
Parsed parse(const CompilerInvocation &Invocation, Skipping Bodies,
             bool IsPlain, const project::Job &Job,
             const tidy::ClangTidyOptions &Options, Workplace &Place,
             const OwnLayers &Own = {});

} // namespace cudatidy::lint
