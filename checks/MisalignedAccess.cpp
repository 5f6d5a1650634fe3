// cuda-misaligned-access: a wide access at an address that does not suit it.

#include "checks/InputWords.h"
#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class MisalignedAccessCheck : public InputCheck {
public:
  using InputCheck::InputCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::Misaligned)
      return std::nullopt;
    return Finding(placeOf(Found.Main.At),
                   formatv("this access needs an address that is a multiple of "
                           "{0} bytes, so the kernel faults when {1} makes it "
                           "at {2}{3}",
                           Found.Amount, threadAndBlockOf(Found.Main),
                           elementOf(Found, Unit),
                           Found.Input ? conditionOf(*Found.Input) : ""));
  }
};

} // namespace

DEFINE_CHECK(MisalignedAccess)

} // namespace cudatidy
