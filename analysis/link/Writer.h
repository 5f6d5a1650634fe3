// Makes the image of a translation unit.

#pragma once

#include "analysis/link/Image.h"
#include "analysis/lower/Module.h"

namespace cudatidy::link {

/// Holds the functions that other files can call, and all that they lead to.
Image imageOf(const lower::Module &Unit);

} // namespace cudatidy::link
