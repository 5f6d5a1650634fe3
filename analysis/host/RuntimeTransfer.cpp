// The part of Runtime that copies, fills and computes in buffers.

#include "analysis/host/Runtime.h"

namespace cudatidy::host {

using api::Effect;
using api::Family;
using api::Library;
using api::Role;

void Runtime::readBuffer(Path &P, const ApiCall &Call, Value Address) {
  const Resource *State = P.find(Address->Root);
  const bool IsUnfilled =
      State && !State->Filled && !State->FilledBytes && !R.LacksCode;
  // If some path has filled it, the others may be ones that no run takes.
  if (!IsUnfilled) {
    FilledAt = Call.Time;
    llvm::erase_if(R.Facts.UnfilledReads, [&](const UnfilledRead &Each) {
      return Each.Read == Call.At;
    });
  }
  if (State && Call.Api.Does == Effect::Copy && Address->object() &&
      Address->object()->Family == Family::Device && !P.Failing &&
      P.Capturing == Path::Capture::Off && P.mayExist(Address->Root)) {
    // Moving bytes between two buffers shows no interest in them.
    if (IsUnfilled && FilledAt != Call.Time && Spaces.mayInvolveHost(P, Call))
      R.report(R.Facts.UnfilledReads, {R.subjectOf(Address), Call.At}, Call.At);
    if (State->OnlyWriter && Address == Address->Root && State->Bytes &&
        State->Bytes == Spaces.bytesOf(Call))
      Recorder.readBack(Address, State->OnlyWriter, Call.At->Node);
  }
  // The pointers in it now have a copy that is not followed.
  Mem.forEachReachable(P, Address, [&](Value Inner) {
    if (Inner != Address && Inner->object())
      Mem.escape(P, Inner, Ownership::Lent);
  });
}

void Runtime::writeBuffer(Path &P, const ApiCall &Call, Value Address) {
  const bool Clears = Call.Api.Does == Effect::Fill && Call[Role::Value] &&
                      Call[Role::Value]->integer() == 0 &&
                      Call.Api.Status == Library::None &&
                      Address->Is != Kind::Offset;
  if (Clears) {
    Mem.forEachReachable(P, Address, [&](Value Inner) {
      if (Inner != Address)
        Mem.escape(P, Inner);
    });
    Mem.resetBuffer(P, Address, R.T.integer(0));
  } else {
    Mem.overwrite(P, Address);
  }
  Resource *State = P.find(Address->Root);
  const auto Bytes = P.Known.number(Spaces.bytesOf(Call));
  if (State && !State->Filled && Address == Address->Root && Bytes &&
      Bytes < P.Known.number(State->Bytes) && R.Loops.empty())
    State->FilledBytes = std::max(State->FilledBytes, *Bytes);
  else
    markFilled(P, Address);
}

void Runtime::transfer(Path &P, const ApiCall &Call) {
  Spaces.check(P, Call);
  const bool IsQueued = Call.Api.Status != Library::None;
  Work Queued{{Call.Time, nullptr, Call.At}, {streamOf(P, Call)}};
  bool Waits = Call.Api.Blocks && Spaces.mayInvolveHost(P, Call);
  for (const api::Access &Use : Call.Api.Accesses) {
    const Value Address = Call.at(Use.Argument);
    if (!Address)
      continue;
    if (!IsQueued)
      Queues.hostAccess(P, Address, Use.Writes, Call.At->Node);
    if (Use.Writes)
      writeBuffer(P, Call, Address);
    else
      readBuffer(P, Call, Address);
    // A result for the host is there when the call returns.
    Waits |= Use.Writes && (Use.In == api::Space::ByPointerMode ||
                            Spaces.isPageable(P, Address));
    if (!Spaces.isPageable(P, Address) && Use.In != api::Space::ByPointerMode &&
        !(Use.In == api::Space::Symbol && Call[Role::Offset] &&
          Call[Role::Offset]->integer() != 0))
      Queued.Touches.push_back(
          {Address, Spaces.bytesOf(Call), !Use.Writes, Use.Writes});
  }
  if (!IsQueued)
    return;
  // Each launch of a graph allocates anew at the addresses that it gave out.
  if (Call.Api.Does == Effect::Compute && Call.Api.Accesses.empty())
    for (Resource &State : P.Resources)
      if (!State.Id->object())
        State.ReleasedAt = nullptr;
  const Value Stream = Queued.Streams.front();
  Lives.use(P, Stream, Call.At->Node);
  Queues.enqueue(P, std::move(Queued));
  if (Waits)
    Queues.wait(P, Stream, false, Call.At);
}

} // namespace cudatidy::host
