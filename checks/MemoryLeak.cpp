// Reports memory that is not freed on some path.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

class MemoryLeakCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::Leak &Found : Unit.get<HostFacts>().Leaks)
      if (Found.What.Family != api::Family::Handle &&
          !(Found.LastReleased && isEnabled("cuda-mismatched-scope")))
        report(wordLeak(Found));
  }
};

} // namespace

DEFINE_CHECK(MemoryLeak)

} // namespace cudatidy
