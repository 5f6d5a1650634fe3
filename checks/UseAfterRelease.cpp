// Reports a use or a second release of what has been released.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

class UseAfterReleaseCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::UseAfterRelease &Found : Unit.hostFacts().UsesAfterRelease)
      if (!Found.Loop || !isEnabled("cuda-mismatched-scope"))
        report(wordUseAfterRelease(Found));
  }
};

} // namespace

DEFINE_CHECK(UseAfterRelease)

} // namespace cudatidy
