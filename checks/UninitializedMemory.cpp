// cuda-uninitialized-memory: device or shared memory read before any write.

#include "checks/HostWords.h"
#include "checks/InputWords.h"
#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class UninitializedMemoryCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void examine(Analysis &Unit) override {
    KernelCheck::examine(Unit);
    for (const host::UnfilledRead &Copy : Unit.hostFacts().UnfilledReads) {
      Finding Made(placeOf(Copy.Read->Node), "this copies from " +
                                                 describe(Copy.What) +
                                                 ", which nothing has written");
      noteOrigin(Made, Copy.What);
      report(Made);
    }
  }

  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind == FaultKind::UnwrittenResult &&
        Found.Main.At == Found.Related)
      return Finding(placeOf(Found.Main.At),
                     formatv("this tensor is returned, but the kernel does not "
                             "write {0}",
                             elementOf(Found, Unit)));
    if (Found.Kind == FaultKind::UnwrittenResult)
      return Finding(placeOf(Found.Main.At),
                     formatv("this copies {0}, which neither the host nor the "
                             "kernel has written",
                             elementOf(Found, Unit)))
          .note(placeOf(Found.Related), "the buffer is allocated here");
    if (Found.Kind == FaultKind::UnmarkedExit)
      return Finding(placeOf(Found.Main.At),
                     formatv("this return leaves {0} unwritten, which the "
                             "kernel's other early returns write",
                             quotedText(Found.Other.At, Unit)))
          .note(placeOf(Found.Other.At), "it is written here before a return")
          .note(placeOf(Found.Related), "the threads that go on write it here")
          .rated(Severity::Medium);
    if (Found.Kind == FaultKind::HarmfulExit &&
        !isEnabled("cuda-divergent-barrier"))
      return unwritten(Found, Found.Related, Unit)
          .note(partingOf(Found.Other),
                departureOf(Found.Other) + " without writing it");
    if (Found.Kind == FaultKind::UndefinedResult)
      return Finding(placeOf(Found.Main.At),
                     formatv("only the first thread of {0} gets the result of "
                             "this reduction, but {1} uses it",
                             Found.Amount > device::WarpSize ? "the block"
                                                             : "each warp",
                             threadOf(Found.Main)))
          .note(placeOf(Found.Related), "the value is used here");
    if (Found.Kind != FaultKind::UninitializedRead)
      return std::nullopt;
    Finding Made = unwritten(Found, Found.Main.At, Unit);
    Made.note(placeOf(Found.Other.At),
              threadOf(Found.Other) +
                  " would write it here, but does not come");
    if (Found.Related != Found.Main.At)
      Made.note(placeOf(Found.Related), "the value is used here");
    return Made;
  }

  static Finding unwritten(const Fault &Found, const ir::Node *Read,
                           const Analysis &Unit) {
    return {placeOf(Read),
            formatv("{0} reads {1} before anything has written it{2}",
                    threadAndBlockOf(Found.Main), elementOf(Found, Unit),
                    Found.Input ? conditionOf(*Found.Input) : "")};
  }
};

} // namespace

DEFINE_CHECK(UninitializedMemory)

} // namespace cudatidy
