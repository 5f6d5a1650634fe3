// cuda-shared-race: two threads at one place in shared memory, in no order.

#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class SharedRaceCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::SharedRace)
      return std::nullopt;
    return raceOf(Found, Unit);
  }
};

} // namespace

DEFINE_CHECK(SharedRace)

} // namespace cudatidy
