// Prints the IR, for `--dump=ir`.

#pragma once

#include "analysis/ir/Node.h"

namespace cudatidy::ir {

/// Prints \p Printed, which has a body: a statement on each line, and each
/// expression as `(operation operand...)`.
void print(const Function &Printed, raw_ostream &Out);

} // namespace cudatidy::ir
