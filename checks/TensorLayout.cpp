// Reports a tensor that a kernel takes for something that it need not be.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

class TensorLayoutCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::BadLayout &Found : Unit.hostFacts().BadLayouts) {
      const std::string Tensor = describe({Found.Tensor, "tensor"});
      const std::string Kernel = calleeIn(Found.Launch->Node, "the kernel");
      Finding Result(
          Found.Taken,
          Found.ReadAs
              ? formatv("{0} holds {1}, but {2} reads it as '{3}'", Tensor,
                        Found.Holds, Kernel, Found.ReadAs->spelling())
                    .str()
              : formatv("{0} may not be contiguous, but {1} indexes it without "
                        "its strides",
                        Tensor, Kernel)
                    .str());
      Result.note(placeOf(Found.Access), "it is indexed here");
      if (Found.ReadAs)
        Result.rated(Severity::High);
      if (const ir::Function *Operator = Found.Taken->seenFrom(0)->Function;
          Found.Access)
        Result.note(Operator->Loc,
                    quoted(Operator) +
                        " neither tests the layout nor makes it contiguous");
      report(Result);
    }
  }
};

} // namespace

DEFINE_CHECK(TensorLayout)

} // namespace cudatidy
