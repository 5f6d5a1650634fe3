// Gives ordinary numbers to the lengths of a launch, so that its grid, its
// arguments and its buffers' sizes are known and agree with one another.

#pragma once

#include "analysis/device/Fault.h"

namespace cudatidy::device {

/// Empty unless the block is known and legal. \p Tried may be null.
std::optional<Triple> blockOf(const Launch &From, const Trial *Tried);

/// Every length is \p Round, and a block that the caller chooses is a usual
/// one. The other inputs stay unknown.
Numbers roundLengths(const Launch &From, int64_t Round);

/// Equal for trials that give a kernel the same numbers.
llvm::hash_code hashUnder(const Launch &From, const Trial &Tried);

/// Lengths that fill the grid, and if that is rounded up, ones that do not.
std::vector<Trial> ordinaryTrials(const Launch &From);

/// Whether nothing is known of its block along any axis.
bool hasNoBlock(const Launch &From);

} // namespace cudatidy::device
