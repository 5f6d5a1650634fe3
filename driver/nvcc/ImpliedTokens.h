// Supplies the tokens that nvcc's parser does without and Clang's does not. The
// text has no room for them, so they are slipped in as it is read.

#pragma once

#include "clang/Frontend/CompilerInstance.h"

namespace cudatidy::nvcc {

/// Takes the preprocessor's one token watcher. For the open file, clangd takes
/// it back.
void supplyImpliedTokens(clang::CompilerInstance &Compiler);

} // namespace cudatidy::nvcc
