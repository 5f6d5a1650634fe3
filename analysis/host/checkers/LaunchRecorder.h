// Writes launches down in numbers, for the device engine, and holds them
// against the limits.

#pragma once

#include "analysis/host/checkers/ContentsChecker.h"
#include "analysis/host/checkers/TrialValues.h"

namespace cudatidy::host {

class LaunchRecorder : public Checker {
public:
  explicit LaunchRecorder(ContentsChecker &Written) : Written(Written) {}

  void beginEntry() override { Recorded.clear(); }
  void beforeCall(Path &P, const ApiCall &Call) override;
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void finish(Session &Unit, bool IsComplete) override;

private:
  bool isNew(const Path &P, const LaunchCall &Call);
  void record(const Path &P, const LaunchCall &Call, const Valuation &Case,
              Launch Result);
  LaunchValue describe(const Path &P, const LaunchCall &Call,
                       const LaunchPart &Given, const Valuation &Case,
                       Launch &Result, std::vector<Value> &Buffers);

  ContentsChecker &Written;
  /// What the running entry has recorded for each site, as a hash of its terms.
  llvm::DenseMap<const Site *, SmallVector<size_t, 2>> Recorded;
  /// Launches seen from entries whose callers would say more.
  std::vector<Launch> Unrooted;
  /// The kernels that may use more shared memory. Null stands for any.
  llvm::DenseSet<const ir::Function *> OptedIn;
};

} // namespace cudatidy::host
