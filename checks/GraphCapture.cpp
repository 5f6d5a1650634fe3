// Reports what spoils the capture of a stream, or the graph that comes of it.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

using Fault = host::BadCapture::Fault;

class GraphCaptureCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::BadCapture &Found : Unit.hostFacts().BadCaptures) {
      // A helper that is right outside a capture is not to blame.
      const Site *Shown = callLeadingTo(Found.At, Found.Begun);
      Finding Result(Shown, word(Found));
      noteInner(Result, Found.At, Shown, "it is called here");
      noteInner(Result, Found.Begun, Shown, "the capture begins here");
      noteAt(Result, Found.Other,
             Found.Is == Fault::NotJoined ? "the stream is forked here"
                                          : "the buffer ends here");
      report(Result.atMost(Found.Is == Fault::NotEnded ? Severity::Medium
                                                       : Severity::High));
    }
  }

  static std::string word(const host::BadCapture &Found) {
    auto Spoils = [&](StringRef Why) {
      return formatv("{0} {1}, so it fails and invalidates the capture",
                     calleeIn(Found.At->Node, "this kernel"), Why)
          .str();
    };
    switch (Found.Is) {
    case Fault::Waits:
      return Spoils("asks for work that is being captured and does not run");
    case Fault::Unsafe:
      return Spoils("is not allowed during a capture in this mode");
    case Fault::LegacyStream:
      return Spoils("uses the default stream while a blocking stream is "
                    "being captured");
    case Fault::NotCapturable:
      return calleeIn(Found.At->Node) + " cannot be captured, so it fails";
    case Fault::NotJoined:
      return formatv("{0} is forked from the capture and not joined back, so "
                     "the capture fails",
                     describe({Found.Name, "stream"}));
    case Fault::NotEnded:
      return "some path returns without ending this capture, so later work on "
             "the stream does not run";
    case Fault::BufferEnds:
      break;
    }
    return formatv("the graph keeps the address of {0}, which ends before the "
                   "graph runs",
                   describe({Found.Name, "host buffer"}));
  }
};

} // namespace

DEFINE_CHECK(GraphCapture)

} // namespace cudatidy
