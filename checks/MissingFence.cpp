// cuda-missing-fence: shared memory read through the asynchronous proxy with no
// fence after its ordinary writes.

#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class MissingFenceCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::MissingProxyFence)
      return std::nullopt;
    return Finding(placeOf(Found.Main.At),
                   formatv("this reads {0} through the asynchronous proxy, and "
                           "may miss what was just stored there",
                           Found.Element.empty() ? "shared memory"
                                                 : elementOf(Found, Unit)))
        .note(placeOf(Found.Other.At),
              threadOf(Found.Other) +
                  " stores it here, and no 'fence.proxy.async' follows");
  }
};

} // namespace

DEFINE_CHECK(MissingFence)

} // namespace cudatidy
