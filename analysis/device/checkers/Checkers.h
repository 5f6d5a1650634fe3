// The checkers. Each reads the trace of one run and adds the faults in it.

#pragma once

#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

/// What a checker is given.
struct Inspection {
  const Trace &Log;
  Logic &Facts;
  Shortfalls &Lost;
  uint64_t &Steps;
  std::vector<Fault> Found;
};

/// Barriers that only some threads of the block reach.
void checkBarriers(Inspection &Run);
/// Masks and widths of warp operations.
void checkWarpOperations(Inspection &Run);
/// Uses of unwritten, absent and wrapped values.
void checkDeferredFaults(Inspection &Run);
/// Buffers that the host copies back before all of them is written.
void checkResults(Inspection &Run);
/// Blocks from the heap that are used before a test for null.
void checkAllocations(Inspection &Run);
/// Accesses that are outside their object, or misaligned.
void checkBounds(Inspection &Run);
/// Pairs of accesses that nothing orders.
void checkRaces(Inspection &Run);

/// Runs the checkers that \p Given calls for.
std::vector<Fault> findFaults(RunRecord &Record, const RunSetup &Given);

} // namespace cudatidy::device
