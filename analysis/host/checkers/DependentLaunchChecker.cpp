// A dependent launch may begin while the kernel before it on its stream still
// runs. It has to wait for that kernel before it touches what that one writes:
//
//   weights = w[i];                     // No kernel writes these.
//   cudaGridDependencySynchronize();
//   x = previous_output[i];

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/Run.h"

namespace cudatidy::host {
namespace {

/// The last work that was queued, if it is a launch.
struct LastLaunch {
  const Site *At = nullptr;
  Value Stream = nullptr;
  SmallVector<Value, 4> Written;
};

class DependentLaunchChecker : public CheckerWith<LastLaunch> {
public:
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void beforeCall(Path &P, const ApiCall &Call) override {
    if (Call.isQueued() && Call.Api.Does != models::Effect::Launch &&
        Call.Api.Does != models::Effect::Check && !Call.readsLastError())
      forget(P);
  }
  void onUnseenCode(Path &P, const ir::Function *) override { forget(P); }
  void join(Path &A, const Path &B, Join &) override {
    if (stateOf(A).At != stateOf(B).At ||
        stateOf(A).Written != stateOf(B).Written)
      forget(A);
  }

private:
  void forget(Path &P) {
    if (stateOf(P).At)
      change(P) = {};
  }
};

} // namespace

void DependentLaunchChecker::onLaunch(Path &P, const LaunchCall &Call) {
  const LastLaunch &Before = stateOf(P);
  LastLaunch Now{Call.At, Call.Stream};
  for (const LaunchPart *Each : Call.Scalars) {
    if (!Each->isPointer() || P.Known.number(Each->Held) == 0)
      continue;
    if (Each->Use.Writes || Each->Use.Atomic)
      Now.Written.push_back(Each->Held);
    if (Call.IsDependent && Each->Use.BeforeGridWait && Before.At &&
        Before.Stream == Call.Stream &&
        llvm::is_contained(Before.Written, Each->Held))
      R->report(R->Facts.EarlyAccesses,
                {Call.At, Before.At, Each->Holder, Each->Use.BeforeGridWait,
                 Call.Effects->GridWait},
                Call.At->seenWith(Before.At));
  }
  change(P) = std::move(Now);
}

void addDependentLaunchChecker(Dispatcher &Events) {
  Events.add<DependentLaunchChecker>();
}

} // namespace cudatidy::host
