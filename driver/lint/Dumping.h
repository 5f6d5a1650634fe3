// `--dump`: prints what the engines see of a file.

#pragma once

#include "analysis/Analysis.h"

namespace cudatidy::lint {

bool isDumping();

/// Runs both engines on \p AST, and prints what was asked for.
void dump(ASTContext &AST, const AnalysisOptions &Given);

} // namespace cudatidy::lint
