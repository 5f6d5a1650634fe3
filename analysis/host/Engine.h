// The way into the host engine.

#pragma once

#include "analysis/Dump.h"
#include "analysis/KernelEffects.h"
#include "analysis/host/HostFacts.h"
#include "analysis/ir/Unit.h"

namespace cudatidy::host {

/// Is asked only about a kernel that has a body.
using KernelOracle =
    llvm::function_ref<const KernelEffects &(const ir::Function &)>;

/// Follows the paths of the unit's host code. \p Printer may be null.
HostFacts analyse(const ir::Unit &Code, KernelOracle EffectsOf,
                  Coverage &Judged, Dump *Printer);

} // namespace cudatidy::host
