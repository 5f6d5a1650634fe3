// The containers of Thrust and of RMM, which own device memory.

#include "analysis/models/ClassRows.h"

namespace cudatidy::models {

ArrayRef<ClassRow> containerRows() { return {}; }

} // namespace cudatidy::models
