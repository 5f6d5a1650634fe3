// Follows the capture of a stream into a graph, from its beginning to the
// graph's first launch.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/checkers/Operators.h"
#include "analysis/host/checkers/StreamOrder.h"
#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Runtime.h"
#include "analysis/models/Constants.h"

namespace cudatidy::host {
namespace {

using Fault = BadCapture::Fault;
using models::Effect;
using models::Role;

/// A stream that has joined the capture by waiting for one of its events.
struct Fork {
  Value Stream;
  const Site *At;
  /// It has work for which no other stream of the capture waits.
  bool HasOpenWork = false;
};

/// A buffer on the host that the graph will copy from or to.
struct HostBuffer {
  Value Root;
  const Site *Copied;
};

struct Capture : Pending {
  /// Null once the capture has ended.
  Value Origin = nullptr;
  /// That of the call that began it.
  Value Status = nullptr;
  bool ForbidsUnsafeCalls = false;
  SmallVector<Fork, 2> Forks;
  /// The events that were recorded in it, each with its stream.
  SmallVector<std::pair<Value, Value>, 2> Events;
  SmallVector<HostBuffer, 2> Buffers;

  bool includes(Value Stream) const {
    return Stream == Origin || llvm::any_of(Forks, [&](const Fork &Each) {
             return Each.Stream == Stream;
           });
  }
  void queueOn(Value Stream) {
    for (Fork &Each : Forks)
      Each.HasOpenWork |= Each.Stream == Stream;
  }
  Value streamOf(Value Event) const {
    for (const auto &[Recorded, Stream] : llvm::reverse(Events))
      if (Recorded == Event)
        return Stream;
    return nullptr;
  }
};

class CaptureChecker : public CheckerWith<std::vector<Capture>> {
public:
  void beginEntry() override {
    Ended.clear();
    Open.clear();
  }
  void endEntry(bool IsFinished) override;
  void beforeCall(Path &P, const ApiCall &Call) override;
  void afterCall(Path &P, const ApiCall &Call, Value &Result) override;
  void onLaunch(Path &P, const LaunchCall &Call) override {
    if (stateOf(P).empty())
      return;
    for (Capture &Each : change(P)) {
      if (isRunning(P, Each) && entangles(P, Each, Call.Stream))
        report({Fault::LegacyStream, Call.At, Each.At});
      Each.queueOn(Call.Stream);
    }
  }
  void onUnseenCode(Path &P, const ir::Function *Callee) override {
    if (!stateOf(P).empty() && mayActForUser(Callee))
      change(P).clear();
  }
  void onStorageEnd(Path &P, Value Root, const Node *At) override;
  void onExit(Path &P, const Exit &How) override {
    for (const Capture &Each : stateOf(P))
      if (isRunning(P, Each) && !How.EndsProgram && onSuccess(*R, P))
        Open.insert(Each.At);
  }
  void join(Path &A, const Path &B, Join &Both) override;
  void dump(const Path &P, raw_ostream &Out) override {
    for (const Capture &Each : stateOf(P))
      if (Each.Origin)
        dumpPending(*R, Out, "is in the capture that began at", Each);
  }

private:
  /// Code often captures under a flag and waits under its opposite, so a
  /// capture that only may be running does not count.
  static bool isRunning(const Path &P, const Capture &Each) {
    return Each.Origin && (!Each.When || P.Known.truth(Each.When) == true) &&
           P.Known.truth(Each.Status) != true;
  }
  static bool entangles(const Path &P, const Capture &Running, Value Stream);
  std::optional<Fault> judge(const Path &P, const Capture &Running,
                             const ApiCall &Call);
  void follow(const Path &P, Capture &Running, const ApiCall &Call);
  void end(const Path &P, Capture &Running, const ApiCall &Call);
  void report(const BadCapture &Found) {
    if (isInWholeFunction(Found.At->seenWith(Found.Begun)))
      R->report(R->Facts.BadCaptures, Found, Found.At->seenWith(Found.Begun));
  }

  /// The captures that some path of the entry ends, and those that some path
  /// leaves running.
  llvm::DenseSet<const Site *> Ended;
  llvm::SetVector<const Site *> Open;
};

} // namespace

/// The legacy stream would have to wait for a captured stream that is blocking.
bool CaptureChecker::entangles(const Path &P, const Capture &Running,
                               Value Stream) {
  const Resource *State = P.find(Running.Origin);
  const auto Flags = State ? P.Known.number(State->Mode) : std::nullopt;
  return Stream->integer() == models::LegacyStream && Flags &&
         !(*Flags & models::NonBlockingFlag);
}

// Each of these was measured on an H100 with CUDA 13.0.
std::optional<Fault> CaptureChecker::judge(const Path &P,
                                           const Capture &Running,
                                           const ApiCall &Call) {
  const models::Function &Api = Call.Api;
  const Value Stream = streamOf(*R, P, Call);
  if (Api.Does == Effect::WaitForDevice)
    return Fault::Waits;
  if (Api.Does == Effect::Wait || Api.Does == Effect::Query)
    if (Call[Role::Event] ? Running.streamOf(Call[Role::Event]) != nullptr
                          : Running.includes(Stream))
      return Fault::Waits;
  if (Running.ForbidsUnsafeCalls && Api.Does == Effect::Wait &&
      !Call[Role::Event])
    return Fault::Unsafe;
  if (Api.BreaksCapture && Running.includes(Stream))
    return Fault::NotCapturable;
  if (Running.ForbidsUnsafeCalls && !Call[Role::Stream] &&
      models::isLinearDeviceMemory(Api.Resource) &&
      !(Call[Role::Old] && Call[Role::Old]->integer()))
    return Fault::Unsafe;
  if (!buffersOf(Call).empty() && entangles(P, Running, Stream))
    return Fault::LegacyStream;
  return std::nullopt;
}

void CaptureChecker::end(const Path &P, Capture &Running, const ApiCall &Call) {
  Ended.insert(Running.At);
  for (const Fork &Each : Running.Forks)
    if (Each.HasOpenWork && isRunning(P, Running) && !P.Failing)
      report({Fault::NotJoined, Call.At, Running.At, nameOfValue(Each.Stream),
              Each.At});
  Running.Origin = nullptr;
}

void CaptureChecker::follow(const Path &P, Capture &Running,
                            const ApiCall &Call) {
  const Value Stream = streamOf(*R, P, Call), Event = Call[Role::Event];
  if (!buffersOf(Call).empty())
    Running.queueOn(Stream);
  if (Call.Api.Does == Effect::RecordEvent) {
    Running.Events.emplace_back(Event,
                                Running.includes(Stream) ? Stream : nullptr);
  } else if (Call.Api.Does == Effect::WaitForEvent) {
    // An event that is not known, as one of an array may be, can join any.
    const Value From = Running.streamOf(Event);
    for (Fork &Each : Running.Forks)
      Each.HasOpenWork &= From && From != Each.Stream;
    if (From && !Running.includes(Stream) && R->Loops.empty())
      Running.Forks.push_back({Stream, Call.At});
  } else if (Call.Api.Does == Effect::Copy && Running.includes(Stream)) {
    for (const Value Address : buffersOf(Call))
      if (isPageable(*R, P, Address) || isPinned(P, Address))
        Running.Buffers.push_back({Address->Root, Call.At});
  }
}

void CaptureChecker::beforeCall(Path &P, const ApiCall &Call) {
  if (stateOf(P).empty() || !Call.isQueued())
    return;
  // Code that asks about the capture, or changes its rules, knows of it.
  if (Call.Api.Does == Effect::AskCapture)
    return change(P).clear();
  for (Capture &Each : change(P)) {
    // Once the graph has been launched or destroyed, its buffers may go.
    if (!Each.Origin) {
      if (Call.Api.Does == Effect::Compute ||
          (Call[Role::Old] && Call[Role::Old]->object() &&
           Call[Role::Old]->object()->Noun == models::ExecutableGraph))
        Each.Buffers.clear();
    } else if (Call.Api.Does == Effect::EndCapture) {
      end(P, Each, Call);
    } else {
      if (const auto Is = judge(P, Each, Call);
          Is && isRunning(P, Each) && !P.Failing)
        report({*Is, Call.At, Each.At});
      follow(P, Each, Call);
    }
  }
  llvm::erase_if(change(P), [](const Capture &Each) {
    return !Each.Origin && Each.Buffers.empty();
  });
}

void CaptureChecker::afterCall(Path &P, const ApiCall &Call, Value &Result) {
  if (Call.Api.Does != Effect::BeginCapture)
    return;
  // The mode is the last argument.
  const std::optional<int64_t> Mode =
      Call.Arguments.empty() ? std::nullopt
                             : P.Known.number(Call.Arguments.back());
  change(P).push_back({{Call.Time, nullptr, Call.At},
                       streamOf(*R, P, Call),
                       Result,
                       Mode && Mode != models::RelaxedCapture});
}

void CaptureChecker::onStorageEnd(Path &P, Value Root, const Node *At) {
  if (P.Failing || P.Doomed)
    return;
  for (const Capture &Each : stateOf(P))
    for (const HostBuffer &Buffer : Each.Buffers)
      if (Buffer.Root == Root && !Each.When)
        report({Fault::BufferEnds, Buffer.Copied, Each.At, nameOfValue(Root),
                R->here(At)});
}

// A function that never ends its capture leaves that to another.
void CaptureChecker::endEntry(bool IsFinished) {
  for (const Site *Begun : Open)
    if (IsFinished && Ended.contains(Begun))
      report({Fault::NotEnded, Begun, Begun});
}

void CaptureChecker::join(Path &A, const Path &B, Join &Both) {
  if (stateOf(A).empty() && stateOf(B).empty())
    return;
  std::vector<Capture> Joined = joinPending<Capture>(
      R->T, Both, A, stateOf(A), B, stateOf(B),
      [](Capture &X, const Capture &Y) {
        if (!Y.Origin)
          X.Origin = nullptr;
        if (X.Buffers.size() != Y.Buffers.size())
          X.Buffers.clear();
        for (Fork &Each : X.Forks)
          Each.HasOpenWork &= llvm::any_of(Y.Forks, [&](const Fork &Other) {
            return Other.Stream == Each.Stream && Other.HasOpenWork;
          });
      });
  for (Capture &Each : Joined)
    if (Each.When->integer())
      Each.When = nullptr;
  change(A) = std::move(Joined);
}

void addCaptureChecker(Dispatcher &Events) { Events.add<CaptureChecker>(); }

} // namespace cudatidy::host
