// The whole of one job, as a worker does it.

#pragma once

#include "analysis/cache/Inputs.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "driver/cache/Store.h"
#include "driver/link/ProjectLibrary.h"
#include "driver/lint/Result.h"
#include "driver/project/Job.h"

namespace cudatidy::lint {

/// Ways to be faster that must not change a result.
struct Shortcuts {
  bool SkipBodies = true;
  bool Precompile = true;
  /// The user's headers too. They are read from the disk, whatever the overlay.
  bool PrecompileOwn = true;
  /// Even the headers that no other file or run has asked for yet.
  bool PrecompileAhead = false;
};

/// A result, and all that it rests on besides the job and the options.
struct Outcome {
  Result Found;
  std::vector<cache::Input> Inputs;
  std::vector<link::Question> Questions;
};

template <typename Archive> void fields(Archive &Pass, Outcome &O) {
  Pass(O.Found, O.Inputs, O.Questions);
}

/// Gets the image of a file, and all that it rests on.
using ImageSink =
    llvm::function_ref<void(link::Image, std::vector<cache::Input>)>;

/// Changes the current folder. If \p Others is null, it only makes the image.
Outcome analyse(const project::Job &Job,
                const clang::tidy::ClangTidyOptions &Options, Shortcuts Allowed,
                const cache::Store &Cache, cache::Snapshot &Now,
                link::ProjectLibrary *Others, ImageSink Keep);

} // namespace cudatidy::lint
