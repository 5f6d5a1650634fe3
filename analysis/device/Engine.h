// The way into the device engine, for one translation unit.

#pragma once

#include "analysis/Dump.h"
#include "analysis/KernelEffects.h"
#include "analysis/Launch.h"
#include "analysis/device/Fault.h"
#include "analysis/ir/Unit.h"
#include <memory>

namespace cudatidy::device {

class Engine {
public:
  /// \p Printer may be null.
  Engine(const ir::Unit &Code, Dump *Printer);
  ~Engine();

  /// For the host engine, which runs first. \p Kernel has a body.
  const KernelEffects &effectsOf(const ir::Function &Kernel);

  /// The faults in the unit's device code, one for each cause.
  std::vector<Fault> findFaults(ArrayRef<Launch> Launches, Coverage &Judged);

private:
  struct Parts;
  std::unique_ptr<Parts> Own;
};

} // namespace cudatidy::device
