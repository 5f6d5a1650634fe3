// What all the parts of the interpreter share during one run.

#pragma once

#include "analysis/device/engine/Flow.h"
#include "analysis/device/engine/KernelFeatures.h"
#include "analysis/device/engine/RunSetup.h"
#include "analysis/device/engine/Shortfalls.h"
#include "analysis/device/engine/Trace.h"

namespace cudatidy::device {

/// What a run leaves behind.
struct RunRecord {
  Trace Log;
  /// Gives the meaning of the conditions in the trace.
  Logic Facts;
  Shortfalls Lost;
  /// Those of the threads, without the work on conditions.
  uint64_t Steps = 0;
  /// So many steps count as one, which raises all budgets alike.
  unsigned Effort = 1;

  uint64_t spent() const {
    return (Steps + Facts.work() * budget::device::StepsPerDecision) / Effort;
  }
};

class Run : public RunRecord {
public:
  Run(const RunSetup &Given, KernelFeatures &Code)
      : Given(Given), Code(Code),
        Threads(Given.For == Purpose::Extremes ? 2 : threadsIn(Given.Block)) {
    CUDA_TIDY_ASSERT(Threads > 0 && Threads <= MaxThreadsPerBlock);
    Effort = Code.Effort;
    if (!Given.isProbe() && !Given.isSearch() && Given.For != Purpose::Barriers)
      Effort *= std::min(1 + Code.of(*Given.Function).Size /
                                 budget::device::NodesPerEffort,
                         budget::device::MostEffortForSize);
    Log.Shape = Given.Block;
    Log.HasOnlyEnds = Given.For == Purpose::Extremes;
  }

  /// Counts \p Node. False if the run has ended, so it is not to be executed.
  bool proceed(const ir::Node &Node) {
    Steps += budget::device::StepsPerNode;
    if (isStopped() || spent() > Given.MostSteps ||
        Depth > budget::device::Nesting || Facts.isExhausted())
      cutOff(Node);
    return !isStopped();
  }
  /// Counts the work of making \p Made.
  void charge(const Value &Made) {
    Steps += Made.Terms.width();
    SawVarying |= !Made.isUniform();
  }

  bool isStopped() const { return Log.End != Ending::Finished; }
  /// Ends the run where it cannot be followed.
  void stop(const ir::Node &At, llvm::StringLiteral Reason);
  /// Notes that code may be missing at \p Loc.
  void lackCode(SourceLocation Loc);
  /// Whether some thread is here, under a condition that can be trusted.
  bool isTracing() const { return Now.isAlive() && !Facts.isExhausted(); }
  void notePointer(PointerEvent::Kind Is, RegionId Region, const ir::Node &At,
                   AccessKind Does = AccessKind::Read);

  Position here(const ir::Node &At) const { return {&At, Call}; }
  unsigned block() const { return Log.Blocks.size() - 1; }

  /// The same unknown for the same \p Thing.
  uint64_t symbolFor(const void *Thing);
  uint64_t freshSymbol() { return mix(Log.Blocks.size(), ++Symbols); }

  const RunSetup &Given;
  KernelFeatures &Code;
  const unsigned Threads;

  /// The threads that are here, and those that are elsewhere.
  Flow Now;
  std::vector<Parting> Parted;
  /// The call that is running, as an index into Trace::Calls.
  unsigned Call = 0;
  /// How many nodes are being executed, one inside the other.
  unsigned Depth = 0;

  /// Past so many steps, loops run as few rounds as can be.
  uint64_t HurryAfter = 0;
  /// The steps of which a loop that begins here may take its share.
  uint64_t LoopAllowance = 0;
  /// How many shuffles and votes there have been.
  uint64_t Exchanges = 0;
  /// How many comparisons there have been of values that differ between
  /// threads.
  uint64_t VaryingTests = 0;
  bool HoldsLock = false;
  /// The innermost loop may do no more than wait for another thread.
  bool IsSpinning = false;
  /// Only some unknown bound allows the round of a loop that is running.
  bool IsRoundDoubtful = false;
  /// Set whenever a value differs between threads.
  bool SawVarying = false;

private:
  void cutOff(const ir::Node &At);

  llvm::DenseMap<const void *, uint64_t> NamedSymbols;
  uint64_t Symbols = 0;
};

} // namespace cudatidy::device
