// Reports work on the default stream where another stream is in use.

#include "checks/HostWords.h"
#include "checks/TorchFixes.h"

namespace cudatidy {
namespace {

class WrongStreamCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::WrongStream &Found : Unit.hostFacts().WrongStreams)
      report(Found.Right ? wordGiven(Found, Unit.program())
                         : wordTensor(Found, Unit.program()));
  }

  static Finding wordGiven(const host::WrongStream &Found,
                           const Program &Code) {
    const StringRef Stream = Found.Right->Name;
    Finding Result(Found.Dropped,
                   formatv("{0} runs on the default stream, so it is not "
                           "ordered with the work on {1}",
                           calleeIn(Found.Queued->Node, "this kernel"),
                           Stream.empty() ? "the stream that is passed in"
                                          : "'" + Stream.str() + "'"));
    noteInner(Result, Found.Queued, Found.Dropped, "it is queued here");
    Result.note(Found.Right->Loc,
                isa<ir::Field>(Found.Right)
                    ? "this stream is non-blocking"
                    : "the default stream does not wait for this one if it is "
                      "non-blocking",
                Found.Queued == Found.Dropped && !Stream.empty()
                    ? launchOn(Found.Queued, Stream, Code)
                    : SmallVector<FixItHint, 2>());
    return Result;
  }

  static Finding wordTensor(const host::WrongStream &Found,
                            const Program &Code) {
    Finding Result(
        Found.Queued,
        formatv("{0} works on {1} on the default stream, so it races "
                "with PyTorch's work when another stream is current",
                calleeIn(Found.Queued->Node, "this kernel"),
                describe({Found.Tensor, "tensor"})));
    Result.note(Found.Queued->place(), "queue it on PyTorch's current stream",
                launchOnCurrentStream(Found.Queued, Code));
    return Result;
  }
};

} // namespace

DEFINE_CHECK(WrongStream)

} // namespace cudatidy
