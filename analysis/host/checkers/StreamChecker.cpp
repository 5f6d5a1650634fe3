// Finds a use of what queued work may still be using.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/checkers/StreamOrder.h"
#include "analysis/host/engine/Ghosts.h"
#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Runtime.h"
#include "analysis/models/Constants.h"

namespace cudatidy::host {
namespace {

using Fault = Hazard::Fault;
using models::Effect;
using models::Role;

struct Queues {
  std::vector<Work> InFlight;
  /// The time at which the host last waited.
  unsigned LastWait = 0;
};

class StreamChecker : public CheckerWith<Queues> {
public:
  void beginEntry() override {
    RecordedElsewhere.clear();
    EarlyTimings.clear();
  }
  void endEntry(bool) override;
  void beforeCall(Path &P, const ApiCall &Call) override;
  void afterCall(Path &P, const ApiCall &Call, Value &Result) override;
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void onWait(Path &P, const Wait &Waited) override;
  void onUnseenCode(Path &P, const ir::Function *) override {
    change(P) = {{}, R->now()};
  }
  void onBranch(Path &P, Value Condition, const Node *) override;
  void onAccess(Path &P, Value Address, bool Writes, const Node *At) override;
  void onStorageEnd(Path &P, Value Root, const Node *At) override;
  void onExit(Path &P, const Exit &How) override;
  void join(Path &A, const Path &B, Join &Both) override;
  void dump(const Path &P, raw_ostream &Out) override {
    for (const Work &Each : stateOf(P).InFlight)
      dumpPending(*R, Out, "has not waited for the work queued at", Each);
  }

private:
  bool isIdle(const Path &P) const { return stateOf(P).InFlight.empty(); }
  Work workOf(const Path &P, const ApiCall &Call) {
    return {{Call.Time, nullptr, Call.At}, {streamOf(*R, P, Call)}};
  }
  bool mayPrecede(const Work &Earlier, Value Event) const {
    return !Event || RecordedElsewhere.contains(Event) ||
           precedes(Earlier, Event);
  }
  void enqueue(Path &P, Work Queued);
  void transfer(Path &P, const ApiCall &Call);
  void finishUpload(Path &P, const ApiCall &Call);
  void copyBatch(Path &P, const ApiCall &Call);
  void touch(Path &P, Value Address, bool Writes, const Node *At, Fault Is);
  void allocateOrFree(Path &P, const ApiCall &Call);
  void recordEvent(Path &P, const ApiCall &Call);
  bool isCertain(const Path &P, const Work &Earlier, const Site *Used);
  void report(const Hazard &Found) {
    R->report(R->Facts.Hazards, Found, Found.Queued->seenWith(Found.Used),
              Found.Queued);
  }
  void report(const Path &P, Work &Earlier, Hazard Found);

  /// The events that a graph or the driver may record at any point.
  llvm::DenseSet<Value> RecordedElsewhere;
  /// Times asked for too early, by the status of that call. They are in order
  /// if the program turns out to expect that.
  llvm::MapVector<Value, Hazard> EarlyTimings;
};

} // namespace

bool StreamChecker::isCertain(const Path &P, const Work &Earlier,
                              const Site *Used) {
  if (isInWholeFunction(Used->seenWith(Earlier.At)))
    return Earlier.mayHoldOn(P);
  R->note(Shortfall::Veto, "missing code may wait before this", Used->Node);
  return false;
}

/// One missing wait is one fault, however much is touched before the next.
void StreamChecker::report(const Path &P, Work &Earlier, Hazard Found) {
  Found.IsCallback = Earlier.IsCallback;
  if (isCertain(P, Earlier, Found.Used))
    report(Found);
  Earlier.Uses.clear();
}

/// \p Queued has just its own stream in Streams.
void StreamChecker::enqueue(Path &P, Work Queued) {
  llvm::erase_if(Queued.Uses,
                 [](const BufferUse &Each) { return !Each.Address->object(); });
  const bool Matters = !Queued.Uses.empty() || Queued.Records || Queued.Prints;
  if (P.Capturing != Path::Capture::Off || (!Matters && isIdle(P)))
    return;
  std::vector<Work> &InFlight = change(P).InFlight;
  const Value Stream = Queued.Streams.front();
  for (Work &Earlier : InFlight) {
    if (follows(P, Stream, Earlier)) {
      addOnce(Earlier.Streams, Stream);
      continue;
    }
    for (const BufferUse &Use : Queued.Uses) {
      const BufferUse *Hit =
          llvm::find_if(Earlier.Uses, [&](const BufferUse &Each) {
            return collide(R->T, P, Earlier, Each, Queued, Use);
          });
      if (Hit != Earlier.Uses.end())
        report(P, Earlier,
               {R->subjectOf(Use.Address), Earlier.At, Queued.At,
                Fault::OtherStream, Hit->Writes});
    }
  }
  if (!Matters)
    return;
  Queued.Device = currentDevice(*R, P);
  InFlight.push_back(std::move(Queued));
  keepNewest(*R, InFlight, budget::host::QueuedWork,
             "so much work is queued that this piece is forgotten");
}

/// Whether the handle of \p Call may be one whose work runs on the host.
static bool mayRunOnHost(const ApiCall &Call) {
  const Value Handle = Call[Role::Handle];
  return Call.Api.Status == models::Library::Rand && Handle &&
         (!Handle->object() || Handle->object()->WorksOnHost);
}

void StreamChecker::transfer(Path &P, const ApiCall &Call) {
  Work Queued = workOf(P, Call);
  for (const models::Access &Use : Call.Api.Accesses) {
    const Value Address = Call.at(Use.Argument);
    if (!Address)
      continue;
    if (!Call.isQueued() && Use.In == models::Space::Any)
      touch(P, Address, Use.Writes, Call.At->Node, Fault::Unordered);
    else if (!Call.isQueued())
      onAccess(P, Address, Use.Writes, Call.At->Node);
    const bool IsIntoSymbol = Use.In == models::Space::Symbol &&
                              Call[Role::Offset] &&
                              Call[Role::Offset]->integer() != 0;
    if (!isPageable(*R, P, Address) && !IsIntoSymbol &&
        (Use.In != models::Space::ByPointerMode ||
         requiredSpace(P, Call, Use) == models::Space::Device) &&
        (!mayRunOnHost(Call) || isOnDevice(Address)))
      Queued.Uses.push_back(
          {Address, bytesOf(*R, Call), !Use.Writes, Use.Writes});
  }
  if (Call.Api.Serializes)
    onWait(P, {nullptr, false, Call.At});
  else if (Call.isQueued())
    enqueue(P, std::move(Queued));
}

// A blocking copy from ordinary host memory returns once that is staged. The
// rest is work of the legacy stream, for which a non-blocking one does not
// wait:
//
//   cudaMemcpy(ages, known, bytes, cudaMemcpyHostToDevice);
//   add_year<<<1, 32, 0, non_blocking>>>(ages);
void StreamChecker::finishUpload(Path &P, const ApiCall &Call) {
  Work Queued = workOf(P, Call);
  for (const models::Access &Use : Call.Api.Accesses) {
    const Value Address = Call.at(Use.Argument);
    if (Use.Writes ? !isOnDevice(Address) : !isPageable(*R, P, Address))
      return;
    if (Use.Writes)
      Queued.Uses.push_back({Address, bytesOf(*R, Call), false, true});
  }
  Queued.IsStaged = true;
  if (Queued.Streams.front()->integer() == models::LegacyStream &&
      llvm::any_of(P.Resources, [&](const Resource &Each) {
        return Each.Id->object() &&
               Each.Id->object()->Family == models::Family::Handle &&
               !Each.ReleasedAt && !follows(P, Each.Id, Queued);
      }))
    enqueue(P, std::move(Queued));
}

/// Unlike other copies, a batch does not first stage ordinary host memory.
void StreamChecker::copyBatch(Path &P, const ApiCall &Call) {
  if (!Call[Role::Attributes])
    return;
  const ir::Type &Given =
      *Call.Callee->Parameters[*Call.Api.argument(Role::Attributes)]->Of;
  std::optional<int64_t> Order;
  for (const ir::Field *Part :
       (Given.isPointer() ? *Given.Element : Given).layout().Fields)
    if (Part->Name == models::SourceOrderField)
      Order = P.Known.number(
          R->Mem.read(P, R->T.member(Call[Role::Attributes], Part)));
  Work Queued = workOf(P, Call);
  Queued.Borrows = true;
  // The first source is the one that the first attributes are sure to be for.
  if (Order && Order != models::ReadDuringCall)
    Queued.Uses.push_back(
        {R->Mem.read(P, Call[Role::Data]), nullptr, true, false});
  enqueue(P, std::move(Queued));
}

/// Stream-ordered memory is there only between the two, in the stream's order.
void StreamChecker::allocateOrFree(Path &P, const ApiCall &Call) {
  if (!Call[Role::Stream] || !models::isLinearDeviceMemory(Call.Api.Resource))
    return;
  Work Queued = workOf(P, Call);
  Queued.IsAllocation = true;
  if (Call.Acquired)
    Queued.Uses.push_back({Call.Acquired, bytesOf(*R, Call), false, true});
  else if (const Resource *State = P.find(Call[Role::Old]))
    Queued.Uses.push_back({State->Id, State->Bytes, false, true});
  enqueue(P, std::move(Queued));
}

void StreamChecker::recordEvent(Path &P, const ApiCall &Call) {
  const Value Event = Call[Role::Event];
  if (P.Capturing != Path::Capture::Off)
    RecordedElsewhere.insert(Event);
  Work Marker = workOf(P, Call);
  Marker.Events = {Event};
  Marker.Records = Event;
  std::vector<Work> &InFlight = change(P).InFlight;
  llvm::erase_if(InFlight,
                 [&](const Work &Each) { return Each.Records == Event; });
  for (Work &Earlier : InFlight)
    if (follows(P, Marker.Streams.front(), Earlier))
      addOnce(Earlier.Events, Event);
  enqueue(P, std::move(Marker));
}

void StreamChecker::beforeCall(Path &P, const ApiCall &Call) {
  const Effect Does = Call.Api.Does;
  // As with `cuCtxRecordEvent` and `cudaGraphAddEventRecordNode`.
  if (Does == Effect::None && Call.isQueued())
    for (const Value Argument : Call.Arguments)
      if (Argument->object() &&
          Argument->object()->Family == models::Family::Handle)
        RecordedElsewhere.insert(Argument);

  if (Call.transfers()) {
    transfer(P, Call);
  } else if (Does == Effect::CopyBatch) {
    copyBatch(P, Call);
  } else if (Does == Effect::Acquire || Does == Effect::Release) {
    allocateOrFree(P, Call);
  } else if (Does == Effect::RecordEvent && Call[Role::Event]) {
    recordEvent(P, Call);
  } else if (Does == Effect::WaitForEvent && !isIdle(P)) {
    for (Work &Earlier : change(P).InFlight)
      if (mayPrecede(Earlier, Call[Role::Event]))
        addOnce(Earlier.Streams, streamOf(*R, P, Call));
  } else if (Does == Effect::Callback && Call[Role::Data]) {
    Work Queued = workOf(P, Call);
    Queued.Uses.push_back({Call[Role::Data], nullptr, false, false});
    Queued.IsCallback = true;
    enqueue(P, std::move(Queued));
  }
}

void StreamChecker::afterCall(Path &P, const ApiCall &Call, Value &Result) {
  if (Call.Api.Does == Effect::Copy && Call.Api.Blocks &&
      Call.Api.Accesses.size() == 2 && Call.hasAllAccessed())
    finishUpload(P, Call);
  if (Call.Api.Does != Effect::ElapsedTime)
    return;
  for (const Value Event : {Call[Role::LaterEvent], Call[Role::Event]})
    for (const Work &Earlier : stateOf(P).InFlight)
      if (Event && Earlier.Records == Event) {
        if (!R->Quiet && isCertain(P, Earlier, Call.At))
          EarlyTimings.insert(
              {Result,
               {R->subjectOf(Event), Earlier.At, Call.At, Fault::ElapsedTime}});
        change(P).InFlight.clear();
        return;
      }
}

//   while (cudaEventElapsedTime(&ms, start, stop) == cudaErrorNotReady) {}
void StreamChecker::onBranch(Path &P, Value Condition, const Node *) {
  if (Condition->HasStatus && !EarlyTimings.empty())
    EarlyTimings.remove_if([&](const auto &Each) {
      return P.Known.number(Each.first) == models::NotReadyStatus;
    });
}

void StreamChecker::endEntry(bool) {
  for (const auto &[Status, Found] : EarlyTimings)
    report(Found);
}

void StreamChecker::onLaunch(Path &P, const LaunchCall &Call) {
  Work Queued{{Call.Time, nullptr, Call.At}, {Call.Stream}};
  Queued.Kernel = Call.Kernel;
  Queued.Numbers = Call.numbers();
  Queued.Prints = Call.Effects && Call.Effects->Prints;
  for (const LaunchPart *Each : Call.Scalars)
    if (const PointerUse &Use = Each->Use; Use.Certain)
      Queued.Uses.push_back({Each->Held, nullptr, Use.Reads || Use.Atomic,
                             Use.Writes || Use.Atomic,
                             Use.Atomic && !Use.Reads && !Use.Writes});
  enqueue(P, std::move(Queued));
}

void StreamChecker::onWait(Path &P, const Wait &Waited) {
  Queues &State = change(P);
  State.LastWait = R->now();
  const ir::Function *Callee = Waited.At->Node->function();
  const models::Function *Api = Callee ? Callee->description().Api : nullptr;
  const bool IsForOneDevice = Api && Api->Does == Effect::WaitForDevice;
  llvm::erase_if(State.InFlight, [&](const Work &Each) {
    // An event may have tied it to the work of this device.
    if (IsForOneDevice && Each.Events.empty() &&
        P.Known.truth(R->T.equal(Each.Device, currentDevice(*R, P))) == false)
      return false;
    return !Waited.For || (Waited.IsEvent ? mayPrecede(Each, Waited.For)
                                          : follows(P, Waited.For, Each));
  });
}

/// Work is done with ordinary host memory by the time that its call returns.
static bool isSharedWithDevice(const Path &P, Value Address) {
  const Object *Pointee = Address->object();
  return Pointee &&
         (isPinned(P, Address) || Pointee->Family == models::Family::Managed ||
          (Pointee->Variable && Pointee->Variable->IsManaged));
}

void StreamChecker::onAccess(Path &P, Value Address, bool Writes,
                             const Node *At) {
  // A flag that is polled is meant to be shared.
  if (!isIdle(P) && !At->Of->IsVolatile && isSharedWithDevice(P, Address))
    touch(P, Address, Writes, At, Writes ? Fault::HostWrite : Fault::HostRead);
}

/// \p Address is used now, outside any stream.
void StreamChecker::touch(Path &P, Value Address, bool Writes, const Node *At,
                          Fault Is) {
  if (isIdle(P))
    return;
  for (Work &Earlier : change(P).InFlight)
    for (const BufferUse &Use : Earlier.Uses)
      if (!Earlier.IsCallback && !Earlier.IsStaged && (Writes || Use.Writes) &&
          covers(R->T, P, Use, Address)) {
        report(
            P, Earlier,
            {R->subjectOf(Address), Earlier.At, R->here(At), Is, Use.Writes});
        break;
      }
}

void StreamChecker::onStorageEnd(Path &P, Value Root, const Node *At) {
  if (isIdle(P) || P.Doomed || P.Failing)
    return;
  const Resource *State = P.find(Root);
  // `cudaFree` of stream-ordered memory does not wait as it does for any other.
  const ir::Function *Releaser = At->Is == Op::Call ? At->function() : nullptr;
  const models::Function *Api =
      Releaser ? Releaser->description().Api : nullptr;
  const bool IsFreedAtOnce = Api && Api->Blocks && isStreamOrdered(Root);
  auto UsesIt = [&](const Work &Earlier) {
    return (Earlier.IsCallback || (State && State->Registered) ||
            (Earlier.Borrows && isPageable(*R, P, Root)) ||
            (IsFreedAtOnce && !Earlier.IsAllocation && !Earlier.IsStaged)) &&
           llvm::any_of(Earlier.Uses, [&](const BufferUse &Use) {
             return Use.Address->Root == Root;
           });
  };
  if (llvm::any_of(stateOf(P).InFlight, UsesIt))
    for (Work &Earlier : change(P).InFlight)
      if (UsesIt(Earlier))
        report(
            P, Earlier,
            {R->subjectOf(Root), Earlier.At, R->here(At), Fault::HostRelease});
}

void StreamChecker::onExit(Path &P, const Exit &How) {
  if (!How.EndsProgram || P.Doomed)
    return;
  for (Work &Earlier : change(P).InFlight)
    if (Earlier.Prints)
      return report(P, Earlier,
                    {{Earlier.Kernel->Name.str()},
                     Earlier.At,
                     R->here(How.Node),
                     Fault::LostOutput});
}

// A wait that only one path has may be a loop's, or be guarded in a way that
// the engine cannot see through, so it counts for both:
//
//   for (int i = 0; i < streams; ++i) cudaStreamSynchronize(stream[i]);
void StreamChecker::join(Path &A, const Path &B, Join &Both) {
  const Queues &InA = stateOf(A), &InB = stateOf(B);
  if (&InA == &InB && isIdle(A))
    return;
  auto NotAwaited = [](const Queues &Own, const Queues &Other) {
    return llvm::filter_to_vector<0>(Own.InFlight, [&](const Work &Each) {
      return Other.LastWait <= Each.Born ||
             llvm::any_of(Other.InFlight, [&](const Work &There) {
               return There.Born == Each.Born;
             });
    });
  };
  Queues Joined{joinPending<Work>(R->T, Both, A, NotAwaited(InA, InB), B,
                                  NotAwaited(InB, InA),
                                  [](Work &X, const Work &Y) {
                                    for (const Value Stream : Y.Streams)
                                      addOnce(X.Streams, Stream);
                                    for (const Value Event : Y.Events)
                                      addOnce(X.Events, Event);
                                  }),
                std::max(InA.LastWait, InB.LastWait)};
  change(A) = std::move(Joined);
}

void addStreamChecker(Dispatcher &Events) { Events.add<StreamChecker>(); }

} // namespace cudatidy::host
