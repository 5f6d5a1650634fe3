// Prints a run for `cuda-tidy --dump=trace`.

#pragma once

#include "analysis/Dump.h"
#include "analysis/device/engine/RunSetup.h"
#include "analysis/device/engine/Trace.h"

namespace cudatidy::device {

void printRun(raw_ostream &Out, const Dump &Places, const RunSetup &Given,
              const Trace &Log);

} // namespace cudatidy::device
