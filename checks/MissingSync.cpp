// Reports a use of what queued work may still be using.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

using Fault = host::Hazard::Fault;

class MissingSyncCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::Hazard &Found : Unit.hostFacts().Hazards) {
      const bool IsAtExit = Found.Is == Fault::LostOutput;
      const Site *Shown =
          IsAtExit ? Found.Queued : Found.Used->seenWith(Found.Queued);
      Finding Result(Shown, word(Found));
      noteInner(Result, Found.Used, Shown,
                IsAtExit ? "the program ends here, with no wait"
                         : "it is used here");
      noteInner(Result, Found.Queued, Shown,
                Found.Is == Fault::ElapsedTime ? "the event is recorded here"
                                               : "the work is queued here");
      noteInner(Result, Found.Queued->seenWith(Found.Used), Found.Queued,
                "which is reached from here");
      report(Result);
    }
  }

  static std::string word(const host::Hazard &Found) {
    const std::string What = describe(Found.What);
    const std::string Work = calleeIn(Found.Queued->Node, "a kernel");
    const StringRef Doing = Found.QueuedWrites ? "writing" : "reading";
    switch (Found.Is) {
    case Fault::HostRead:
    case Fault::HostWrite:
      return formatv("the host {0} {1} while {2} may still be {3} it",
                     Found.Is == Fault::HostRead ? "reads" : "writes", What,
                     Work, Doing);
    case Fault::HostRelease:
      return formatv("{0} ends while {1} that is given it is still queued",
                     What, Found.IsCallback ? "a callback" : "work");
    case Fault::OtherStream:
      return formatv(
          "{0} is used here while {1} may still be {2} it on another "
          "stream, and no event orders the two",
          What, Work, Doing);
    case Fault::Unordered:
      return formatv(
          "{0} is given to {1}, which waits for no stream, while {2} "
          "may still be {3} it",
          What, calleeIn(Found.Used->Node), Work, Doing);
    case Fault::ElapsedTime:
      return formatv(
          "the time is asked for before {0} is known to be complete, "
          "so the call may fail and give none",
          What);
    case Fault::LostOutput:
      break;
    }
    return formatv("what kernel {0} prints is lost, since the program ends "
                   "without waiting for it",
                   What);
  }
};

} // namespace

DEFINE_CHECK(MissingSync)

} // namespace cudatidy
