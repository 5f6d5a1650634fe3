// Reports a tolerated failure that a later launch will be blamed for.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

class StaleErrorCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::StaleError &Found : Unit.hostFacts().StaleErrors) {
      Finding Result(
          Found.Failed,
          formatv("a failure of {0} is tolerated but not cleared, so "
                  "a later launch will be blamed for it",
                  calleeIn(Found.Failed->Node)));
      noteAt(Result, Found.Launch, "this launch may succeed");
      if (Found.Read)
        noteAt(Result, Found.Read->seenWith(Found.Launch),
               formatv("and this then reads the old error; a {0} after the "
                       "failure would clear it",
                       models::LastErrorCall));
      report(Result);
    }
  }
};

} // namespace

DEFINE_CHECK(StaleError)

} // namespace cudatidy
