// cuda-unchecked-allocation: memory from the heap used with no test for null.

#include "analysis/host/HostAllocations.h"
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
      for (const auto &[Call, Use] : Unit.get<host::HostAllocations>().Untested)
        report(untested(Call, Use, "memory runs out"));
  }

  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::UncheckedAllocation)
      return std::nullopt;
    return untested(Found.Main.At, Found.Related,
                    "the device heap, 8 MB by default, is used up");
  }

  static Finding untested(const Stmt *Allocation, const Stmt *Use,
                          StringRef When) {
    return Finding(placeOf(Allocation),
                   "this allocation is used with no test for null, which it "
                   "gives once " +
                       When)
        .note(placeOf(Use), "the pointer is used here");
  }

  const bool Strict = flagOption("Strict");
};

} // namespace

DEFINE_CHECK(UncheckedAllocation)

} // namespace cudatidy
