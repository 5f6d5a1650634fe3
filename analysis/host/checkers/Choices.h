// Lists the ways in which the choices in some values can come out.

#pragma once

#include "analysis/symbolic/Assumptions.h"

namespace cudatidy::host {

using namespace symbolic;

/// Visits the terms that \p Values depend on, given the choices made. Any of
/// them may be null.
void forEachLive(ArrayRef<Value> Values, const Assumptions &Known,
                 llvm::function_ref<void(Value)> Visit);

/// \p Known with one decision for each choice in \p Values, for each way.
std::vector<Assumptions> decideChoices(ArrayRef<Value> Values,
                                       const Assumptions &Known);

/// If \p V is a division that rounds up, what is divided and by what.
std::optional<std::pair<Value, Value>> asRoundedUp(Value V);

} // namespace cudatidy::host
