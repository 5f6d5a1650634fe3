// Parses one file and runs the checks on it.

#pragma once

#include "clang-tidy/ClangTidyOptions.h"
#include "driver/lint/Result.h"
#include "driver/project/Jobs.h"

namespace cudatidy::lint {

Result analyse(const project::Job &Job,
               const clang::tidy::ClangTidyOptions &Options);

} // namespace cudatidy::lint
