// Judges this unit's code from the callers that other units hold.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// Runs \p Callers as entries, for as long as there are steps.
void runCallers(Session &Unit, ArrayRef<const ir::Function *> Callers);

/// Waives the debts of the launches from \p Entry that its callers pay. They
/// are those from the index \p First on.
void passDebtsToCallers(Session &Unit, const ir::Definition &Entry,
                        size_t First);

} // namespace cudatidy::host
