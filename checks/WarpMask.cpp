// cuda-warp-mask: a warp operation whose mask or width does not fit its lanes.

#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

class WarpMaskCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    const SourceLocation Loc = placeOf(Found.Main.At);
    switch (Found.Kind) {
    case FaultKind::AbsentLane:
      return Finding(Loc,
                     formatv("the mask {0:x8} names lanes that do not come "
                             "here, so the warp may hang or get undefined "
                             "values",
                             Found.Amount))
          .note(partingOf(Found.Other),
                formatv("{0}, while {1} waits for it", departureOf(Found.Other),
                        threadOf(Found.Main)));
    case FaultKind::MaskOmitsCaller:
      return Finding(Loc, formatv("{0} comes here but is not in its own mask "
                                  "{1:x8}, which is undefined",
                                  threadOf(Found.Main), Found.Amount));
    case FaultKind::AbsentSource:
      return Finding(Loc, formatv("{0} takes a value from lane {1}, which is "
                                  "absent, so the value is undefined",
                                  threadAndBlockOf(Found.Main), Found.Amount))
          .note(placeOf(Found.Related), "the value is used here");
    case FaultKind::BadWidth:
      return Finding(Loc, formatv("the width {0} is not a power of two up to "
                                  "32, so this shuffle's result is undefined",
                                  Found.Amount));
    default:
      return std::nullopt;
    }
  }
};

} // namespace

DEFINE_CHECK(WarpMask)

} // namespace cudatidy
