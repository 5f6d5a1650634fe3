#include "analysis/host/checkers/StreamOrder.h"

namespace cudatidy::host {

static bool isKnown(Value Handle) {
  return Handle->integer() || Handle->Is == Kind::Object;
}

static bool mayBeSame(Value A, Value B) {
  return A == B || !isKnown(A) || !isKnown(B);
}

static bool isBlocking(const Path &P, Value Stream) {
  const Resource *State = P.find(Stream);
  const std::optional<int64_t> Flags =
      State ? P.Known.number(State->Mode) : std::nullopt;
  return !Flags || !(*Flags & models::NonBlockingFlag);
}

/// The legacy stream and every blocking stream wait for each other.
static bool waitsFor(const Path &P, Value Later, Value Earlier) {
  return mayBeSame(Later, Earlier) ||
         (Later->integer() == models::LegacyStream && isBlocking(P, Earlier)) ||
         (Earlier->integer() == models::LegacyStream && isBlocking(P, Later));
}

bool follows(const Path &P, Value Stream, const Work &Earlier) {
  return llvm::any_of(Earlier.Streams,
                      [&](Value Each) { return waitsFor(P, Stream, Each); });
}

bool precedes(const Work &Earlier, Value Event) {
  return !isKnown(Event) || llvm::any_of(Earlier.Events, [&](Value Each) {
    return mayBeSame(Each, Event);
  });
}

static bool isWhole(const Path &P, const BufferUse &Use) {
  const Resource *State = P.find(Use.Address);
  return State && Use.Bytes && State->Bytes == Use.Bytes;
}

bool covers(Terms &T, const Path &P, const BufferUse &Use, Value Address) {
  if (Use.Address->Root != Address->Root)
    return false;
  if (Use.Address == Address || isWhole(P, Use))
    return true;
  // A struct is taken to be used whole.
  if (Address->Is == Kind::Member)
    return covers(T, P, Use, (*Address)[0]);
  const Value Into = T.subtract(Address, Use.Address);
  const Range Offsets = P.Known.rangeOf(Into);
  return Use.Bytes && !Offsets.empty() && Offsets.low() >= 0 &&
         P.Known.truth(T.less(Into, Use.Bytes)) == true;
}

// How far a kernel reaches is unknown, and streams often share a buffer out by
// an offset that they pass as a number:
//
//   for (int i = 0; i < 4; ++i) scale<<<g, b, 0, streams[i]>>>(data, i * part);
bool collide(Terms &T, const Path &P, const Work &A, const BufferUse &InA,
             const Work &B, const BufferUse &InB) {
  if (InA.Address->Root != InB.Address->Root || (!InA.Writes && !InB.Writes) ||
      (InA.IsAtomic && InB.IsAtomic))
    return false;
  if (isWhole(P, InA) || isWhole(P, InB))
    return true;
  if (InA.Bytes && InB.Bytes)
    return covers(T, P, InA, InB.Address) || covers(T, P, InB, InA.Address);
  return InA.Address == InB.Address && !InA.Bytes && !InB.Bytes &&
         A.At->Node != B.At->Node && (A.Kernel != B.Kernel || !A.Kernel) &&
         (InA.Writes != InB.Writes || A.Numbers == B.Numbers) &&
         ((InA.Writes && InB.Reads) || (InB.Writes && InA.Reads));
}

} // namespace cudatidy::host
