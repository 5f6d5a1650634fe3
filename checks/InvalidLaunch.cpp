// Reports a launch that the runtime will reject, or that must fault.

#include "checks/HostWords.h"
#include "checks/InputWords.h"
#include "checks/KernelCheck.h"

namespace cudatidy {
namespace {

using Limit = host::BadLaunch::Fault;

/// The local variable that \p Launch is given as the part \p Index of its
/// configuration, or null.
const ir::Variable *variableIn(const ir::Node &Launch, unsigned Index) {
  SmallVector<const ir::Variable *, 2> Named;
  if (Launch.Is == ir::Op::Launch)
    ir::walk(Launch.configuration()[Index], [&](const ir::Node &Each) {
      if (const ir::Variable *Own = Each.variable();
          Own && Own->Lives == ir::Storage::Local)
        Named.push_back(Own);
      return true;
    });
  return Named.size() == 1 ? Named.front() : nullptr;
}

/// The launch, or the call of a wrapper that launches any kernel it is given.
const Site *ownerOf(const Site *Launch) {
  while (
      Launch->Caller &&
      llvm::any_of(Launch->Function->Parameters, [](const ir::Variable *Each) {
        return Each->Of->isPointer() && Each->Of->Element->Is == ir::Type::Code;
      }))
    Launch = Launch->Caller;
  return Launch;
}

class InvalidLaunchCheck : public InputCheck {
public:
  using InputCheck::InputCheck;

private:
  void examine(Analysis &Unit) override {
    // A launch gets one warning, for the fault that is most sure.
    auto DoubtOf = [](const host::BadLaunch &Each) {
      return !Each.Input ? 0 : Each.Input->Why != Intent::Unstated ? 1 : 2;
    };
    for (const int Doubt : {0, 1, 2})
      for (const host::BadLaunch &Found : Unit.hostFacts().BadLaunches)
        if (DoubtOf(Found) == Doubt && (!Found.Input || isWanted(*Found.Input)))
          report(wordLaunch(Found));
    KernelCheck::examine(Unit);
  }

  std::optional<Finding> word(const Fault &Found, Analysis &) override {
    if (Found.Kind != FaultKind::RoundedDownGrid || !Found.Input)
      return std::nullopt;
    const std::string Harm =
        Found.Amount
            ? formatv("no thread does the last {0} items", Found.Amount).str()
            : "it is empty and the launch is rejected";
    return Finding(placeOf(Found.Under.From->Site),
                   formatv("the grid of kernel {0} is rounded down, so {1}{2}",
                           quoted(Found.Under.Function), Harm,
                           conditionOf(*Found.Input)))
        .note(placeOf(Found.Main.At), "each item is written here");
  }

  static Finding wordLaunch(const host::BadLaunch &Found) {
    const Site *Owner = Found.Input ? ownerOf(Found.Launch) : Found.Launch;
    Finding Result(
        Owner,
        formatv("{0} is launched with {1}{2}",
                Found.Kernel ? "kernel " + quoted(Found.Kernel) : "a kernel",
                faultOf(Found), Found.Input ? conditionOf(*Found.Input) : ""));
    Result.note(Found.Detail, Found.Is == Limit::LaunchBounds
                                  ? "its launch bounds are here"
                                  : "it uses dynamic shared memory here");
    if (Found.FitsSwapped)
      noteAt(Result, Found.Launch, "the grid and the block may be swapped");
    if (Found.Input) {
      Result.atMost(Severity::Medium);
      constexpr unsigned Grid = 0, SharedBytes = 2;
      // The launches of a dispatch often share one grid.
      if (const ir::Variable *Holder = variableIn(
              *Owner->Node, Found.Is == Limit::GridAxis ? Grid : SharedBytes))
        Result.note(Holder->Loc, "'" + Holder->Name + "' is computed here")
            .causedBy(Holder->Loc);
      noteIntent(Result, *Found.Input, Owner->place());
    }
    return Result;
  }

  static std::string faultOf(const host::BadLaunch &Found) {
    const char Axis = "xyz"[Found.Axis];
    switch (Found.Is) {
    case Limit::Swapped:
      return formatv("its grid and block swapped: {0} is the size of a block, "
                     "and the count of blocks stands in its place",
                     Found.Number);
    case Limit::BlockSize:
    case Limit::LaunchBounds:
      return formatv(
          "{0} threads a block, but {1} is the most, so the launch is "
          "rejected",
          Found.Number, Found.Limit);
    case Limit::BlockAxis:
    case Limit::GridAxis:
      return formatv(
          "a {0} of {1} along {2}, outside 1 to {3}, so the launch is "
          "rejected",
          Found.Is == Limit::GridAxis ? "grid" : "block", Found.Number, Axis,
          Found.Limit);
    case Limit::RaggedCluster:
      return formatv("a grid of {0} along {1}, which is no multiple of its "
                     "cluster's {2}, so the launch is rejected",
                     Found.Number, Axis, Found.Limit);
    case Limit::NoShared:
      return "no dynamic shared memory, but uses some, and will fault";
    case Limit::TooMuchShared:
      break;
    }
    return formatv("{0} bytes of dynamic shared memory, but may have only {1} "
                   "{2}, so the launch is rejected",
                   Found.Number, Found.Limit,
                   Found.Limit == models::MaxSharedWithoutOptIn
                       ? "unless it opts in"
                   : Found.Limit < models::MaxSharedWithoutOptIn
                       ? "beside its static shared memory unless it opts in"
                       : "by its opt-in");
  }
};

} // namespace

DEFINE_CHECK(InvalidLaunch)

} // namespace cudatidy
