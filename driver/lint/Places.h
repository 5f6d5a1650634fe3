// Turns Clang's locations into the places of a result.

#pragma once

#include "driver/lint/Result.h"
#include "clang/Basic/SourceManager.h"

namespace cudatidy::lint {

/// The place in a file of \p Loc. `#line` does not move it.
Place placeOf(clang::SourceLocation Loc, const clang::SourceManager &Sources);

} // namespace cudatidy::lint
