// cuda-unchecked-allocation: memory from the heap used with no test for null.

#include "analysis/syntax/HostAllocations.h"
#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class UncheckedAllocationCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void examine(Analysis &Unit) override {
    KernelCheck::examine(Unit);
    if (Strict)
      for (const auto &[Call, Use] : Unit.get<HostAllocations>().Untested)
        report(untested(placeOf(Call), placeOf(Use), "memory runs out"));
  }

  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::UncheckedAllocation)
      return std::nullopt;
    return untested(placeOf(Found.Main.At), placeOf(Found.Related),
                    "the device heap, 8 MB by default, is used up");
  }

  static Finding untested(SourceLocation Allocation, SourceLocation Use,
                          StringRef When) {
    return Finding(Allocation,
                   "this allocation is used with no test for null, which it "
                   "gives once " +
                       When)
        .note(Use, "the pointer is used here");
  }

  const bool Strict = flagOption("Strict");
};

} // namespace

DEFINE_CHECK(UncheckedAllocation)

} // namespace cudatidy
