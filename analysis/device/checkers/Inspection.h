// What the code that reads a finished run is given.

#pragma once

#include "analysis/device/engine/Shortfalls.h"
#include "analysis/device/engine/Trace.h"

namespace cudatidy::device {

struct Inspection {
  const Trace &Log;
  Logic &Facts;
  Shortfalls &Lost;
  uint64_t &Steps;
  std::vector<Fault> Found;
};

/// One thread's part in an access.
struct ThreadAccess {
  unsigned Index; ///< Into Trace::Accesses.
  unsigned Thread;
};

} // namespace cudatidy::device
