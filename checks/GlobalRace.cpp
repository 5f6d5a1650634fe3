// cuda-global-race: two threads at one place in global memory, in no order.

#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class GlobalRaceCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::GlobalRace)
      return std::nullopt;
    return raceOf(Found, Unit);
  }
};

} // namespace

DEFINE_CHECK(GlobalRace)

} // namespace cudatidy
