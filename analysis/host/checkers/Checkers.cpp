#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/checkers/LaunchRecorder.h"
#include "analysis/host/checkers/StatusChecker.h"

namespace cudatidy::host {

void addCheckers(Dispatcher &Events) {
  // A second release is not judged again as a wrong one.
  addUseAfterReleaseChecker(Events);
  addReleaseChecker(Events);
  addLeakChecker(Events);

  auto &Failures = Events.add<StaleErrorChecker>();
  auto &Launches = Events.add<LaunchErrorChecker>(Failures);
  Events.add<StatusChecker>(Failures, Launches);

  addMemorySpaceChecker(Events);
  addSizeChecker(Events);
  addStreamChecker(Events);
  addDefaultStreamChecker(Events);
  addDependentLaunchChecker(Events);
  addDeviceChecker(Events);
  addCaptureChecker(Events);
  addForbiddenCallChecker(Events);
  addLayoutChecker(Events);
  const auto &Inputs = Events.add<InputTracker>();
  addOverflowChecker(Events, Inputs);
  Events.add<LaunchRecorder>(Events.add<ContentsChecker>(), Inputs);
}

} // namespace cudatidy::host
