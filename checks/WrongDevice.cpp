// Reports work, memory and handles that do not fit the current device.

#include "checks/HostWords.h"
#include "checks/TorchFixes.h"

namespace cudatidy {
namespace {

using Fault = host::WrongDevice::Fault;

class WrongDeviceCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::WrongDevice &Found : Unit.hostFacts().WrongDevices) {
      Finding Result(Found.At, word(Found));
      explain(Result, Found, Unit.program());
      report(Result);
    }
  }

  static std::string word(const host::WrongDevice &Found) {
    const std::string Call = calleeIn(Found.At->Node, "this kernel");
    switch (Found.Is) {
    case Fault::NoGuard:
      return formatv("{0} runs on the current device, which need not be that "
                     "of '{1}'",
                     Call, Found.Name);
    case Fault::OtherDevice:
      return formatv("{0} belongs to another device than the one on which {1} "
                     "uses it",
                     describe({Found.Name, Found.Noun}), Call);
    case Fault::DeviceZero:
      return formatv("{0} is given device 0, but the work runs on whichever "
                     "device is current",
                     Call);
    case Fault::NotRestored:
      return formatv("{0} changes its caller's device here, and some path "
                     "returns without changing it back",
                     quoted(Found.At->Function));
    case Fault::LeftByLoop:
      break;
    }
    return formatv(
        "{0} returns with whichever device this loop chose last, and "
        "not with its caller's",
        quoted(Found.At->Function));
  }

  static void explain(Finding &Result, const host::WrongDevice &Found,
                      const Program &Code) {
    switch (Found.Is) {
    case Fault::NoGuard: {
      const ir::Function &Operator = *Found.At->seenFrom(0)->Function;
      Result.note(Operator.Loc,
                  "PyTorch sets no device for a custom operator, so " +
                      quoted(&Operator) + " needs a guard",
                  guardDevice(Operator, *Found.Parameter, Code));
      break;
    }
    case Fault::OtherDevice:
      Result.rated(Severity::High);
      noteAt(Result, Found.Other, "it is made here");
      noteAt(Result, Found.Chosen, "the other device is chosen here");
      break;
    case Fault::DeviceZero:
      noteAt(Result, Found.Other, "the 0 is written here");
      noteAt(Result, Found.Chosen, "the current device is chosen here");
      break;
    case Fault::NotRestored:
      if (Found.Chosen)
        Result.note(Found.Chosen->place(), "another path changes it back here");
      break;
    case Fault::LeftByLoop:
      noteAt(Result, Found.Other, "this already runs on that device");
    }
  }
};

} // namespace

DEFINE_CHECK(WrongDevice)

} // namespace cudatidy
