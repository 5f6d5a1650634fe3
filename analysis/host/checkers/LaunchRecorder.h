// Writes launches down in numbers, for the device engine, and holds them
// against the limits.

#pragma once

#include "analysis/host/checkers/ContentsChecker.h"
#include "analysis/host/checkers/SpaceBuilder.h"
#include "llvm/ADT/MapVector.h"

namespace cudatidy::host {

class LaunchRecorder : public Checker {
public:
  LaunchRecorder(ContentsChecker &Written, const InputTracker &Inputs)
      : Written(Written), Inputs(Inputs) {}

  void beginEntry() override { Recorded.clear(); }
  void beforeCall(Path &P, const ApiCall &Call) override;
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void finish(Session &Unit, bool IsComplete) override;

private:
  void blameEmptyGrids(Session &Unit) const;
  bool isNew(const Path &P, const LaunchCall &Call);
  /// \p Buffers gets the address of each of Launch::Buffers.
  Launch describe(const Path &P, const LaunchCall &Call,
                  const Assumptions &Known, std::vector<Value> &Buffers);
  LaunchValue describe(const Path &P, const LaunchCall &Call,
                       const LaunchPart &Given, SpaceBuilder &Builder,
                       Launch &Result, std::vector<Value> &Buffers);
  void record(const LaunchCall &Call, Launch Result, ArrayRef<Value> Buffers);

  ContentsChecker &Written;
  const InputTracker &Inputs;
  /// What the running entry has recorded for each site, as a hash of its terms.
  llvm::DenseMap<const Site *, SmallVector<size_t, 2>> Recorded;
  /// Launches seen from entries whose callers would say more.
  std::vector<Launch> Unrooted;
  /// The launches that some test keeps from having an empty grid.
  llvm::MapVector<const Node *, const ir::Function *> SkippedIfEmpty;
  /// The most dynamic shared memory to which each kernel has opted in. Null
  /// stands for any kernel.
  llvm::DenseMap<const ir::Function *, int64_t> OptedIn;
};

} // namespace cudatidy::host
