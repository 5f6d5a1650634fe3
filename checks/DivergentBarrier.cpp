// cuda-divergent-barrier: a barrier that only some threads reach.

#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class DivergentBarrierCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind == FaultKind::DivergentBarrier)
      return Finding(placeOf(Found.Main.At),
                     "only some threads of the block reach this barrier, so it "
                     "may hang or fail to order them")
          .note(partingOf(Found.Other),
                formatv("{0}, while {1} goes on to the barrier",
                        departureOf(Found.Other), threadOf(Found.Main)))
          .causedBy(partingOf(Found.Other));
    if (Found.Kind != FaultKind::HarmfulExit)
      return std::nullopt;
    return Finding(partingOf(Found.Other),
                   formatv("threads that return here never write their part of "
                           "'{0}', which others read after a barrier",
                           Found.Object->Name))
        .note(placeOf(Found.Main.At),
              threadAndBlockOf(Found.Other) + " is gone before this barrier")
        .note(placeOf(Found.Related),
              formatv("{0} then reads '{1}', which is uninitialized",
                      threadOf(Found.Main), Found.Element));
  }
};

} // namespace

DEFINE_CHECK(DivergentBarrier)

} // namespace cudatidy
