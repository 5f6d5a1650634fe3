// Reports a handle that is not destroyed on some path.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

class HandleLeakCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::Leak &Found : Unit.hostFacts().Leaks)
      if (Found.What.Family == models::Family::Handle &&
          !(Found.LastReleased && isEnabled("cuda-mismatched-scope")))
        report(wordLeak(Found, Unit.program().context().getSourceManager()));
  }
};

} // namespace

DEFINE_CHECK(HandleLeak)

} // namespace cudatidy
