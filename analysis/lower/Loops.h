// Lowers the four kinds of loop to one.

#pragma once

#include "analysis/lower/Frame.h"

namespace cudatidy::lower {

Code lowerLoop(Frame &F, const Stmt *Loop);

} // namespace cudatidy::lower
