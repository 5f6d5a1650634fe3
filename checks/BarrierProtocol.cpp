// cuda-barrier-protocol: a named barrier, an mbarrier or a cluster used against
// its rules.

#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class BarrierProtocolCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &) override {
    const std::string Barrier =
        Found.Element.empty() ? "this barrier" : "'" + Found.Element + "'";
    const std::string Main = threadOf(Found.Main),
                      Other = threadOf(Found.Other);
    auto Say = [&](const Twine &Warning, const Twine &Note) {
      Finding Made(placeOf(Found.Main.At), Warning);
      Made.note(placeOf(Found.Other.At), Note);
      return Made;
    };
    switch (Found.Kind) {
    case FaultKind::CountsDisagree:
      return Say(
          formatv("this counts {0} threads for a barrier that others "
                  "count {1} for, so it may hang or fail to order them",
                  Found.Amount, Found.Actual),
          formatv("{0} arrives here with the count {1}", Other, Found.Actual));
    case FaultKind::MissingArrivals:
      return Say(formatv("{0} waits here for ever: {1} expects {2} arrival{3} "
                         "and gets {4}",
                         Main, Barrier, Found.Amount,
                         Found.Amount == 1 ? "" : "s", Found.Actual),
                 "its count is set here");
    case FaultKind::SurplusArrivals:
      return Say(formatv("one warp makes {0} arrivals here, but {1} expects "
                         "only {2} in a phase",
                         Found.Actual, Barrier, Found.Amount),
                 "its count is set here");
    case FaultKind::EarlyArrival:
      return Say(formatv("{0} may arrive at {1} before its last use is over, "
                         "and be counted for the wrong one",
                         Main, Barrier),
                 formatv("{0} arrives here for the last use, and nothing waits "
                         "for that use to end",
                         Other));
    case FaultKind::BytesDisagree:
      return Say(formatv("{0} expects {1} bytes and its copies bring {2}, so "
                         "its phase {3}",
                         Barrier, Found.Amount, Found.Actual,
                         Found.Actual < Found.Amount
                             ? "never ends"
                             : "ends too early or never"),
                 "the last of those copies begins here");
    case FaultKind::StaleParity:
      return Say(formatv("this waits on {0} with the parity of a phase that "
                         "{1} has done with, so it passes too early or hangs",
                         Barrier, Main),
                 formatv("{0} is then out of step here", Other));
    case FaultKind::UnreadyBarrier:
      return Say(
          formatv("{0} may use {1} before it is initialised", Main, Barrier),
          formatv("{0} initialises it here, and no barrier of the block "
                  "comes between",
                  Other));
    case FaultKind::ClusterExit:
      return Say(
          formatv("{0} {1} the shared memory of another block, which may "
                  "have exited: no barrier of the cluster follows",
                  threadAndBlockOf(Found.Main),
                  Found.Main.Writes ? "writes" : "reads"),
          "");
    default:
      return std::nullopt;
    }
  }
};

} // namespace

DEFINE_CHECK(BarrierProtocol)

} // namespace cudatidy
