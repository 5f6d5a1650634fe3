// Reports a launch that the runtime will reject, or that must fault.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

using Fault = host::BadLaunch::Fault;

class InvalidLaunchCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::BadLaunch &Found : Unit.hostFacts().BadLaunches) {
      Finding Result(
          Found.Launch->place(),
          formatv("{0} is launched with {1}",
                  Found.Kernel ? "kernel " + quoted(Found.Kernel) : "a kernel",
                  word(Found)));
      Result.note(Found.Detail, Found.Is == Fault::LaunchBounds
                                    ? "its launch bounds are here"
                                    : "it uses dynamic shared memory here");
      if (Found.FitsSwapped)
        noteAt(Result, Found.Launch, "the grid and the block may be swapped");
      report(Result.calledFrom(Found.Launch->calls()));
    }
  }

  static std::string word(const host::BadLaunch &Found) {
    const char Axis = "xyz"[Found.Axis];
    switch (Found.Is) {
    case Fault::Swapped:
      return formatv("its grid and block swapped: {0} is the size of a block, "
                     "and the count of blocks stands in its place",
                     Found.Number);
    case Fault::BlockSize:
    case Fault::LaunchBounds:
      return formatv(
          "{0} threads a block, but {1} is the most, so the launch is "
          "rejected",
          Found.Number, Found.Limit);
    case Fault::BlockAxis:
    case Fault::GridAxis:
      return formatv(
          "a {0} of {1} along {2}, outside 1 to {3}, so the launch is "
          "rejected",
          Found.Is == Fault::GridAxis ? "grid" : "block", Found.Number, Axis,
          Found.Limit);
    case Fault::NoShared:
      return "no dynamic shared memory, but uses some, and will fault";
    case Fault::TooMuchShared:
      break;
    }
    return formatv("{0} bytes of dynamic shared memory, but may have only {1} "
                   "unless it opts in, so the launch is rejected",
                   Found.Number, Found.Limit);
  }
};

} // namespace

DEFINE_CHECK(InvalidLaunch)

} // namespace cudatidy
