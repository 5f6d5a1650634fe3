// Notices a file that comes to nothing, because its code is in a false `#if`:
//
//   #include "solver.h"
//   #ifdef USE_CUDA
//   __global__ void step(float *grid) { ... }
//   #else
//   void solve() { abort(); }
//   #endif

#pragma once

#include "driver/lint/PreprocessorLog.h"

namespace cudatidy::lint {

/// Fills in the Guard and the Ways of \p Out, if the file with the text
/// \p Text came to nothing in the parse of which \p Log and \p PP are left.
void noteSwitchedOff(llvm::StringRef Text, const PreprocessorLog::File &Log,
                     clang::Preprocessor &PP, Source &Out);

} // namespace cudatidy::lint
