// What the command's options share.

#pragma once

#include "llvm/Support/CommandLine.h"

namespace cudatidy::project {

/// The category of every option of cuda-tidy; `--help` hides all others.
llvm::cl::OptionCategory &optionCategory();

/// Says \p Text on standard error, if `--verbose` is given.
void explain(const llvm::Twine &Text);

} // namespace cudatidy::project
