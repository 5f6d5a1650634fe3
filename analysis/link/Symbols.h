// Names the parts of the IR so that two translation units agree on them.

#pragma once

#include "analysis/link/Image.h"
#include "analysis/lower/Module.h"

namespace cudatidy::link {

/// For a function, a variable or a field that has a declaration in this unit.
Symbol symbolOf(const ir::Entity &Named);

/// For a canonical type of this unit. It is 0 if the type is not shared.
uint64_t keyOf(const ir::Type &Of, const lower::Module &Owner);

/// A hash of how \p Of lies in memory. Macros can give one name two layouts.
uint64_t shapeOf(const ir::Type &Of);

/// Whether this unit gives the one definition of \p Function to the others.
bool isExported(const ir::Function &Function, const lower::Module &Owner);

} // namespace cudatidy::link
