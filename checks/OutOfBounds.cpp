// cuda-out-of-bounds: an access outside a shared, local or global buffer.

#include "checks/InputWords.h"
#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class OutOfBoundsCheck : public InputCheck {
public:
  using InputCheck::InputCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    const StringRef Verb = Found.Main.Writes ? "writes" : "reads";
    if (Found.Kind == FaultKind::StrayAddress)
      return Finding(placeOf(Found.Main.At),
                     formatv("{0} {1} address {2:x}, which is in no buffer",
                             threadAndBlockOf(Found.Main), Verb,
                             uint64_t(Found.Amount)));
    if (Found.Kind != FaultKind::OutOfBounds)
      return std::nullopt;
    if (Found.Input) {
      Finding Made(placeOf(Found.Main.At),
                   formatv("{0} {1} {2}{3}, past the items of that length",
                           threadAndBlockOf(Found.Main), Verb,
                           elementOf(Found, Unit), conditionOf(*Found.Input)));
      for (const ir::Node *Other : Found.Siblings)
        Made.note(placeOf(Other), "this access goes past them too");
      return Made;
    }
    Finding Made(placeOf(Found.Main.At),
                 formatv("{0} {1} {2}, outside a buffer of {3} bytes",
                         threadAndBlockOf(Found.Main), Verb,
                         elementOf(Found, Unit), Found.Amount));
    if (Found.Related)
      return Made.note(placeOf(Found.Related), "the buffer is allocated here");
    return Made.note(Found.Object->Loc, "the buffer is declared here");
  }
};

} // namespace

DEFINE_CHECK(OutOfBounds)

} // namespace cudatidy
