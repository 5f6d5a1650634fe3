// cuda-exit-before-barrier: threads return while others go on to a barrier.

#include "analysis/device/Fault.h"
#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class ExitBeforeBarrierCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::ExitBeforeBarrier || isHarmful(Found, Unit))
      return std::nullopt;
    return Finding(partingOf(Found.Other),
                   "some threads return here before a barrier that the rest of "
                   "the block reaches, so any work that they owe it is left "
                   "undone")
        .note(placeOf(Found.Main.At),
              formatv("{0} reaches this barrier after {1} has returned",
                      threadOf(Found.Main), threadAndBlockOf(Found.Other)));
  }

  bool isHarmful(const Fault &Exit, Analysis &Unit) const {
    return isEnabled("cuda-divergent-barrier") &&
           llvm::any_of(Unit.kernelFaults(), [&](const Fault &Other) {
             return Other.Kind == FaultKind::HarmfulExit &&
                    partingOf(Other.Other) == partingOf(Exit.Other);
           });
  }
};

} // namespace

DEFINE_CHECK(ExitBeforeBarrier)

} // namespace cudatidy
