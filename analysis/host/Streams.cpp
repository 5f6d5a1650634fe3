#include "analysis/host/Streams.h"

namespace cudatidy::host {

using Fault = Hazard::Fault;

/// A path follows at most so many pieces of work.
constexpr size_t MaxInFlight = 24;

static bool isKnown(Value Handle) {
  return Handle->integer() || Handle->Is == Kind::Object;
}

static bool mayBeSame(Value A, Value B) {
  return A == B || !isKnown(A) || !isKnown(B);
}

static void include(SmallVectorImpl<Value> &List, Value Item) {
  if (!llvm::is_contained(List, Item))
    List.push_back(Item);
}

Value Streams::resolve(Value Given) const {
  if (Given && Given->integer() != 0)
    return Given;
  return R.T.integer(R.Unit.HasPerThreadStreams ? api::PerThreadStream
                                                : api::LegacyStream);
}

bool Streams::isBlocking(const Path &P, Value Stream) const {
  const Resource *State = P.find(Stream);
  const std::optional<int64_t> Flags =
      State ? P.Known.number(State->Mode) : std::nullopt;
  return !Flags || !(*Flags & api::NonBlockingFlag);
}

/// The legacy stream and every blocking stream wait for each other.
bool Streams::waitsFor(const Path &P, Value Later, Value Earlier) const {
  return mayBeSame(Later, Earlier) ||
         (Later->integer() == api::LegacyStream && isBlocking(P, Earlier)) ||
         (Earlier->integer() == api::LegacyStream && isBlocking(P, Later));
}

bool Streams::follows(const Path &P, Value Stream, const Work &Earlier) const {
  return llvm::any_of(Earlier.Streams,
                      [&](Value Each) { return waitsFor(P, Stream, Each); });
}

bool Streams::isWhole(const Path &P, const Touch &Used) const {
  const Resource *State = P.find(Used.Address);
  return State && Used.Bytes && State->Bytes == Used.Bytes;
}

bool Streams::holds(const Path &P, const Touch &Used, Value Address) const {
  if (Used.Address->Root != Address->Root)
    return false;
  if (Used.Address == Address || isWhole(P, Used))
    return true;
  // A struct is taken to be used whole.
  if (Address->Is == Kind::Member)
    return holds(P, Used, (*Address)[0]);
  const Value Into = R.T.subtract(Address, Used.Address);
  return Used.Bytes && P.Known.rangeOf(Into).low() >= 0 &&
         P.Known.truth(R.T.less(Into, Used.Bytes)) == true;
}

// How far a kernel reaches is unknown, and streams often share a buffer out by
// an offset that they pass as a number.
bool Streams::collide(const Path &P, const Work &A, const Touch &InA,
                      const Work &B, const Touch &InB) const {
  if (InA.Address->Root != InB.Address->Root || (!InA.Writes && !InB.Writes) ||
      (InA.IsAtomic && InB.IsAtomic))
    return false;
  if (isWhole(P, InA) || isWhole(P, InB))
    return true;
  if (InA.Bytes && InB.Bytes)
    return holds(P, InA, InB.Address) || holds(P, InB, InA.Address);
  return InA.Address == InB.Address && !InA.Bytes && !InB.Bytes &&
         A.At->Node != B.At->Node && (A.Kernel != B.Kernel || !A.Kernel) &&
         (InA.Writes != InB.Writes || A.Numbers == B.Numbers) &&
         ((InA.Writes && InB.Reads) || (InB.Writes && InA.Reads));
}

/// One missing wait is one fault, however much is touched before the next.
void Streams::report(Path &P, Work &Earlier, Hazard Found) {
  Found.IsCallback = Earlier.IsCallback;
  if (P.allows(Earlier) &&
      R.Unit.Code.isWhole(Found.Used->seenWith(Earlier.At)->Function))
    R.report(R.Facts.Hazards, Found, Earlier.At->seenWith(Found.Used),
             Earlier.At);
  Earlier.Touches.clear();
}

void Streams::enqueue(Path &P, Work Queued) {
  if (P.Capturing != Path::Capture::Off)
    return;
  const Value Stream = Queued.Streams.front();
  for (Work &Earlier : P.InFlight) {
    if (follows(P, Stream, Earlier)) {
      include(Earlier.Streams, Stream);
      continue;
    }
    for (const Touch &Used : Queued.Touches) {
      const Touch *Hit = llvm::find_if(Earlier.Touches, [&](const Touch &Each) {
        return collide(P, Earlier, Each, Queued, Used);
      });
      if (Hit != Earlier.Touches.end())
        report(P, Earlier,
               {R.subjectOf(Used.Address), Earlier.At, Queued.At,
                Fault::OtherStream, Hit->Writes});
    }
  }
  llvm::erase_if(Queued.Touches,
                 [](const Touch &Each) { return !Each.Address->object(); });
  if (Queued.Touches.empty() && !Queued.Records && !Queued.Prints)
    return;
  P.InFlight.push_back(std::move(Queued));
  keepNewest(P.InFlight, MaxInFlight);
}

void Streams::recordEvent(Path &P, const ApiCall &Call) {
  const Value Event = Call[api::Role::Event];
  Work Marker{{Call.Time, nullptr, Call.At},
              {resolve(Call[api::Role::Stream])},
              {Event}};
  Marker.Records = Event;
  llvm::erase_if(P.InFlight,
                 [&](const Work &Each) { return Each.Records == Event; });
  for (Work &Earlier : P.InFlight)
    if (follows(P, Marker.Streams.front(), Earlier))
      include(Earlier.Events, Event);
  enqueue(P, std::move(Marker));
}

static bool precedes(const Work &Earlier, Value Event) {
  return !isKnown(Event) || llvm::any_of(Earlier.Events, [&](Value Each) {
    return mayBeSame(Each, Event);
  });
}

void Streams::waitForEvent(Path &P, Value Stream, Value Event) {
  for (Work &Earlier : P.InFlight)
    if (precedes(Earlier, Event))
      include(Earlier.Streams, Stream);
}

void Streams::elapsedTime(Path &P, Value Event, const Site *At) {
  for (Work &Earlier : P.InFlight)
    if (Earlier.Records == Event) {
      report(P, Earlier,
             {R.subjectOf(Event), Earlier.At, At, Fault::ElapsedTime});
      P.InFlight.clear();
      return;
    }
}

void Streams::wait(Path &P, Value For, bool IsEvent, const Site *At) {
  P.LastWait = R.now();
  llvm::erase_if(P.InFlight, [&](const Work &Each) {
    return !For || (IsEvent ? precedes(Each, For) : follows(P, For, Each));
  });
  Owed.wait(P, At);
}

/// Work is done with ordinary host memory by the time that its call returns.
static bool isSharedWithDevice(const Path &P, Value Address) {
  const Object *Pointee = Address->object();
  if (const Resource *State = P.find(Address->Root); State && State->Registered)
    return true;
  if (Pointee->Variable)
    return isManaged(Pointee->Variable);
  return Pointee->Family == api::Family::Pinned ||
         Pointee->Family == api::Family::Managed;
}

void Streams::hostAccess(Path &P, Value Address, bool Writes,
                         const Stmt *Node) {
  if (P.InFlight.empty() || !Address->object() ||
      !isSharedWithDevice(P, Address))
    return;
  for (Work &Earlier : P.InFlight)
    for (const Touch &Used : Earlier.Touches)
      if (!Earlier.IsCallback && (Writes || Used.Writes) &&
          holds(P, Used, Address)) {
        report(P, Earlier,
               {R.subjectOf(Address), Earlier.At, R.here(Node),
                Writes ? Fault::HostWrite : Fault::HostRead, Used.Writes});
        break;
      }
}

void Streams::hostRelease(Path &P, Value Root, const Stmt *Node) {
  if (P.Doomed || P.Failing)
    return;
  const Resource *State = P.find(Root);
  for (Work &Earlier : P.InFlight)
    if ((Earlier.IsCallback || (State && State->Registered)) &&
        llvm::any_of(Earlier.Touches, [&](const Touch &Used) {
          return Used.Address->Root == Root;
        }))
      report(P, Earlier,
             {R.subjectOf(Root), Earlier.At, R.here(Node), Fault::HostRelease});
}

void Streams::endProgram(Path &P, const Stmt *Node) {
  for (Work &Earlier : P.InFlight)
    if (Earlier.Prints) {
      report(P, Earlier,
             {{Earlier.Kernel->getNameAsString()},
              Earlier.At,
              R.here(Node),
              Fault::LostOutput});
      return;
    }
}

} // namespace cudatidy::host
