// The checkers. Each reads the trace of one run and adds the faults in it.

#pragma once

#include "analysis/device/checkers/Inspection.h"
#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

/// Barriers that only some threads of the block reach.
void checkBarriers(Inspection &Run);
/// Masks and widths of warp operations.
void checkWarpOperations(Inspection &Run);
/// Uses of unwritten, absent and wrapped values.
void checkDeferredFaults(Inspection &Run);
/// Buffers that the host copies back before all of them is written.
void checkResults(Inspection &Run);
/// Early returns that omit a result which others write.
void checkExits(Inspection &Run);
/// Blocks that tell others they are done before they are.
void checkTickets(Inspection &Run);
/// Blocks from the heap that are used before a test for null.
void checkAllocations(Inspection &Run);
/// Accesses that are outside their object, or misaligned.
void checkBounds(Inspection &Run);
/// Pairs of accesses that nothing orders, and barriers used against their
/// rules.
void checkRaces(Inspection &Run);
/// Accesses to the shared memory of the cluster's other blocks.
void checkClusters(Inspection &Run);
/// Asynchronous reads of what no fence has made visible to them.
void checkProxyFences(Inspection &Run);

/// Runs the checkers that \p Given calls for.
std::vector<Fault> findFaults(RunRecord &Record, const RunSetup &Given);

} // namespace cudatidy::device
