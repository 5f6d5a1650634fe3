#include "analysis/device/plan/Wrappers.h"
#include "analysis/Budgets.h"

namespace cudatidy::device {

/// Leaves the outermost \p Kept calls of \p Who alone.
static void lift(Witness &Who, size_t Kept) {
  const ArrayRef<const ir::Node *> Wrappers =
      ArrayRef(Who.Calls).drop_back(Kept).take_while([](const ir::Node *Call) {
        const ir::Body *Code =
            Call->function() ? Call->function()->body() : nullptr;
        return Code && Code->Nodes <= budget::device::WrapperNodes;
      });
  // A library of templates hides a plain access as deeply.
  if (Wrappers.empty() || (Who.At->Is != ir::Op::Asm &&
                           Wrappers.size() < budget::device::WrapperDepth))
    return;
  Who.Inner = std::exchange(Who.At, Wrappers.back());
  Who.Calls.erase(Who.Calls.begin(), Who.Calls.begin() + Wrappers.size());
}

void liftFromWrappers(Fault &Found) {
  if (isAboutPresence(Found.Kind) || Found.Kind == FaultKind::IndexOverflow)
    return;
  const auto &Own = Found.Main.Calls, &Others = Found.Other.Calls;
  // Two executions of one place are best told apart as far out as can be.
  const size_t Common = Found.Main.At == Found.Other.At && Own == Others
                            ? 0
                            : std::mismatch(Own.rbegin(), Own.rend(),
                                            Others.rbegin(), Others.rend())
                                      .first -
                                  Own.rbegin();
  lift(Found.Main, Common);
  lift(Found.Other, Common);
}

} // namespace cudatidy::device
