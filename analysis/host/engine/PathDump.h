// Prints the paths, for `--dump=paths`.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

void dumpPaths(Run &R, const Node &After, const Paths &All, raw_ostream &Out);

} // namespace cudatidy::host
