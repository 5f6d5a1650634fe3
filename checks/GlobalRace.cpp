// cuda-global-race: two threads at one place in global memory, in no order.

#include "checks/HostWords.h"
#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class GlobalRaceCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void examine(Analysis &Unit) override {
    KernelCheck::examine(Unit);
    for (const host::EarlyAccess &Found : Unit.hostFacts().EarlyAccesses) {
      Finding Made(placeOf(Found.Access),
                   formatv("'{0}' is used here while the kernel before this "
                           "one may still be writing it",
                           Found.Pointer->Name));
      Made.note(placeOf(Found.Wait),
                "the wait for that kernel comes only here");
      noteAt(Made, Found.Launch,
             Found.Wait ? "this launch may overlap the one before it"
                        : "this launch may overlap the one before it, and its "
                          "kernel never waits for that");
      noteAt(Made, Found.Earlier, "the kernel that writes it is launched here");
      report(Made);
    }
  }
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::GlobalRace)
      return std::nullopt;
    return raceOf(Found, Unit);
  }
};

} // namespace

DEFINE_CHECK(GlobalRace)

} // namespace cudatidy
