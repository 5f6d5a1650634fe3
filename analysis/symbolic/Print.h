// Spells terms and facts, for dumps and tests.

#pragma once

#include "analysis/symbolic/Assumptions.h"

namespace cudatidy::symbolic {

/// Such as `4 * n + 8` or `&mesh.cells`. An unknown with no name is `$7`.
std::string spell(Value V);
/// What the object at \p Place is called, such as `mesh.cells`.
std::string spellPlace(Value Place);
/// Such as `n in [1, inf]`.
std::string spell(const Assumptions::Fact &Known);

} // namespace cudatidy::symbolic
