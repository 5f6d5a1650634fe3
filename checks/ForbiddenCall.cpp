// Reports a call at a time when CUDA does not take it.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

using Fault = host::ForbiddenCall::Fault;

class ForbiddenCallCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::ForbiddenCall &Found : Unit.hostFacts().ForbiddenCalls) {
      const auto [Harm, Story] = word(Found);
      report(Finding(Found.Call->Loc, Harm)
                 .calledFrom(Found.Calls)
                 .note(Found.Cause, Story)
                 .atMost(Found.Is == Fault::OpenGroup ? Severity::Medium
                                                      : Severity::High));
    }
  }

  /// The warning, and the note at its cause.
  static std::pair<std::string, StringRef>
  word(const host::ForbiddenCall &Found) {
    const std::string Call = calleeIn(Found.Call, "a kernel");
    switch (Found.Is) {
    case Fault::InCallback:
      return {formatv("{0} is called from {1}, in which CUDA calls may fail or "
                      "hang",
                      Call, describe({Found.Name, "host callback"})),
              "the callback is queued here"};
    case Fault::AtExit:
      return {formatv("{0} may fail when static object '{1}' is destroyed, "
                      "since the runtime has shut down by then, and its check "
                      "stops the program",
                      Call, Found.Name),
              "the object is defined here"};
    case Fault::AfterReset:
      return {formatv("{0} is used after a reset of its device has ended it",
                      describe({Found.Name})),
              "the device is reset here"};
    case Fault::OpenGroup:
      break;
    }
    return {formatv("some path returns from '{0}' with this group still open, "
                    "so the thread's later collectives never start",
                    Found.Name),
            ""};
  }
};

} // namespace

DEFINE_CHECK(ForbiddenCall)

} // namespace cudatidy
