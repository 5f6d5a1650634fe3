// The device engine's result.

#pragma once

#include "analysis/device/Fault.h"

namespace cudatidy::device {

/// The faults in the translation unit's device code, one for each cause. Ask
/// with `Analysis::get<KernelFaults>()`.
struct KernelFaults {
  std::vector<Fault> All;

  static KernelFaults compute(Analysis &Unit);
};

} // namespace cudatidy::device
