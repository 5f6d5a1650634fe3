// Finds what a virtual call runs if the object's construction is out of sight.

#pragma once

#include "analysis/ir/Unit.h"

namespace cudatidy::host {

/// The only override of the pure virtual \p Method that the project is seen to
/// have, or null.
const ir::Function *onlyOverrideOf(const ir::Function &Method,
                                   const ir::Unit &Code);

} // namespace cudatidy::host
