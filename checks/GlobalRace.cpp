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
    if (Found.Kind == FaultKind::EarlyTicket ||
        Found.Kind == FaultKind::UnfencedTicket)
      return wordTicket(Found, Unit);
    if (Found.Kind != FaultKind::GlobalRace)
      return std::nullopt;
    return raceOf(Found, Unit);
  }

  static Finding wordTicket(const Fault &Found, const Analysis &Unit) {
    const bool IsEarly = Found.Kind == FaultKind::EarlyTicket;
    return Finding(placeOf(Found.Main.At),
                   formatv("this tells other blocks that this one is done, "
                           "while a write to {0} may {1}",
                           Found.Object ? "'" + Found.Object->Name.str() + "'"
                                        : quotedText(Found.Other.At, Unit),
                           IsEarly ? "be yet to come" : "not be visible yet"))
        .earlier(placeOf(Found.Other.At),
                 formatv("{0} writes it here, and no {1} follows",
                         threadOf(Found.Other),
                         IsEarly ? "__syncthreads()" : "__threadfence()"))
        .note(placeOf(Found.Related), "the last block relies on it here");
  }
};

} // namespace

DEFINE_CHECK(GlobalRace)

} // namespace cudatidy
