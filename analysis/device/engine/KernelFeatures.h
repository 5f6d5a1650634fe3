// What can be told about device code by reading it, before any run.

#pragma once

#include "analysis/device/engine/Purity.h"
#include "analysis/models/ptx/Program.h"
#include "llvm/ADT/SetVector.h"
#include <array>
#include <map>

namespace cudatidy::device {

/// What a function or statement holds, with all that it calls.
struct Features {
  bool Barrier = false;
  bool BarrierUnderBranch = false;
  /// An operation on a named barrier or an mbarrier, other than a wait for a
  /// phase.
  bool Signal = false;
  bool PhaseWait = false;
  /// A wait for a group of asynchronous copies.
  bool CopyWait = false;
  bool MapsCluster = false;
  /// PTX that multiplies matrices in a warp, and any other.
  bool Multiplies = false, OtherAssembly = false;
  bool WarpOperation = false;
  bool Allocation = false;
  /// A call whose effect on other threads is not known.
  bool UnknownCall = false;
  /// The nodes of its code, counted again for each call.
  uint64_t Size = 0;
  /// The axes along which it asks for the thread's and the block's index.
  std::array<bool, 3> ThreadAxes{}, BlockAxes{};
  llvm::SmallSetVector<const ir::Variable *, 4> SharedVariables;

  void add(const Features &Other);

  /// Whether its threads depend on one another.
  bool cooperates() const {
    return Barrier || Signal || WarpOperation || !SharedVariables.empty();
  }
};

struct LoopSummary {
  llvm::SmallSetVector<const ir::Variable *, 4> Assigned;
  /// Those of Assigned to which every round adds something, once.
  SmallVector<const ir::Variable *, 2> Counters;
  bool HasJump = false;
  /// A branch, or a call that may hold one.
  bool HasBranch = false;
  /// A barrier of any kind, and one that is not of the whole block.
  bool HasBarrier = false, HasSignal = false;
  bool HasCopyWait = false;
  /// A barrier or a wait for copies stands under a test of one of Counters.
  bool WaitsInSomeRounds = false;
  /// It has no count of its own to end it, and does nothing for other threads.
  bool MaySpin = false;
  /// It may give memory a first value, which an update in place does not.
  bool MayInitialize = false;
};

/// Reads each function and loop once, for all the runs that pass through it.
class KernelFeatures {
public:
  explicit KernelFeatures(unsigned Effort) : Effort(Effort) {}

  /// The factor by which the budgets of runs are raised.
  const unsigned Effort;
  Purity Effects;

  /// \p Text stays where it is for as long as this object.
  const ptx::Program &programOf(StringRef Text);
  /// \p Defined has a body.
  const Features &of(const ir::Function &Defined);
  const LoopSummary &summaryOf(const ir::Node &Loop);

private:
  Features gather(const ir::Node &Root);
  void addCall(const ir::Function *Callee, Features &Found);
  void addAssembly(StringRef Text, Features &Found);
  void addDestructors(const ir::Type &Of, Features &Found);

  // Entries must stay in place while others are added.
  std::map<const ir::Function *, Features> OfFunctions;
  std::map<const ir::Node *, LoopSummary> OfLoops;
  std::map<std::pair<const char *, size_t>, ptx::Program> Programs;
  unsigned CallDepth = 0;
};

/// Whether \p Node chooses between paths and is no loop.
bool isBranch(const ir::Node &Node);

inline bool isShared(const ir::Variable &Named) {
  return Named.Lives == ir::Storage::Shared ||
         Named.Lives == ir::Storage::DynamicShared;
}

} // namespace cudatidy::device
