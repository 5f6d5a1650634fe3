// Carries out launches, with chevrons and through the API.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

void evaluateLaunch(Run &R, const Node &E, Paths &All);
void launchThroughApi(Run &R, Path &P, const ApiCall &Call);

} // namespace cudatidy::host
