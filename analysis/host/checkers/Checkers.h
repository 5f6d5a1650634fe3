// The list of host checkers.

#pragma once

#include "analysis/host/engine/Checker.h"

namespace cudatidy::host {

class InputTracker;

void addCheckers(Dispatcher &Events);

// A checker that no other asks is known only by the function that adds it.
void addCaptureChecker(Dispatcher &Events);
void addDefaultStreamChecker(Dispatcher &Events);
void addDependentLaunchChecker(Dispatcher &Events);
void addDeviceChecker(Dispatcher &Events);
void addForbiddenCallChecker(Dispatcher &Events);
void addLayoutChecker(Dispatcher &Events);
void addLeakChecker(Dispatcher &Events);
void addMemorySpaceChecker(Dispatcher &Events);
void addReleaseChecker(Dispatcher &Events);
void addSizeChecker(Dispatcher &Events);
void addOverflowChecker(Dispatcher &Events, const InputTracker &Tracker);
void addStreamChecker(Dispatcher &Events);
void addUseAfterReleaseChecker(Dispatcher &Events);

} // namespace cudatidy::host
