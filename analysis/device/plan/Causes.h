// Tells which faults have one cause.

#pragma once

#include "analysis/device/Fault.h"

namespace cudatidy::device {

/// Whether the two, from any runs, would be one warning.
bool isSame(const Fault &A, const Fault &B);

/// Adds to \p Kept those of \p Found that no other accounts for. All of them
/// are in one function, or in the instances of one template.
void keepCauses(ArrayRef<Fault> Found, std::vector<Fault> &Kept);

} // namespace cudatidy::device
