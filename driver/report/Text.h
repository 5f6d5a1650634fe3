// Prints a result as a compiler would.

#pragma once

#include "driver/lint/Result.h"
#include "llvm/Support/raw_ostream.h"

namespace cudatidy::report {

void printText(const lint::Result &Found, llvm::raw_ostream &Out);

} // namespace cudatidy::report
