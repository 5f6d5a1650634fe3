// Reports a handle that is not destroyed on some path.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

class HandleLeakCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::Leak &Found : Unit.get<HostFacts>().Leaks)
      if (Found.What.Family == api::Family::Handle &&
          !(Found.LastReleased && isEnabled("cuda-mismatched-scope")))
        report(wordLeak(Found));
  }
};

} // namespace

DEFINE_CHECK(HandleLeak)

} // namespace cudatidy
