#include "analysis/device/sync/Collectives.h"

namespace cudatidy::device {

using models::DeviceOp;

void Collectives::accessBy(unsigned Thread, AccessKind Kind,
                           const Value &Storage, const CallSite &Call) {
  // A block of one warp exchanges its values by shuffles.
  if (Storage.Region <= 0 || R.Threads <= WarpSize)
    return;
  const Guards Before = R.Now.Running;
  R.Now.Running = Guards::generate(R.Threads, [&](unsigned Each) {
    return Each == Thread ? Before[Each] : Never;
  });
  Call.Traced.record(Kind, Storage, Slot(1), Call.At);
  R.Now.Running = Before;
}

// The object is held as the address of its storage. The first thread stands for
// those that write it and the last for those that read it, which shows a reuse
// that lacks a barrier:
//   a = Reduce(storage).Sum(x);
//   b = Reduce(storage).Sum(y);
Value Collectives::callOnBlock(const models::DeviceBuiltin &Does,
                               const CallSite &Call) {
  const models::CollectiveSteps Steps = Does.Steps;
  const bool Constructs = Call.Callee->Does == ir::Function::Role::Constructor;
  // A constructor that is given no storage declares some of its own.
  const bool HasStorage =
      !Call.Arguments.empty() &&
      (!Constructs || Call.Arguments[0].Of->Is != ir::Type::Array);
  Value Storage = Value::vague();
  if (HasStorage) {
    const Argument &First = Call.Arguments[0];
    Storage = Constructs ? First.Held : Call.Things.peek(First.Held, *First.Of);
  }
  if (Steps.WritesStorage)
    accessBy(0, AccessKind::Write, Storage, Call);
  if (Steps.Waits)
    Order.blockBarrier(Call.At);
  if (Steps.ReadsStorage)
    accessBy(R.Threads - 1, AccessKind::Read, Storage, Call);
  if (Steps.WritesStorage && Storage.Region > 0) {
    Call.Things.memory().escape(Storage.Region);
    R.notePointer(PointerEvent::Escape, Storage.Region, Call.At);
  }
  const CallSite Rest = HasStorage ? Call.withoutFirst() : Call;
  if (Constructs && Rest.Arguments.empty())
    return Storage;
  const Value Made = Unknown.call(DeviceOp::Opaque, Rest);
  return Constructs ? Storage : keepToLeaders(Made, Does.Number, Call);
}

Value Collectives::callOnWarp(const models::DeviceBuiltin &Does,
                              const CallSite &Call) {
  // A warp of any other size has the first lanes to itself.
  return keepToLeaders(Unknown.call(DeviceOp::UnmodelledInWarp, Call),
                       isValidShuffleWidth(Does.Number) ? Does.Number : 0,
                       Call);
}

// A reduction gives its result to one thread:
//   float total = Reduce(storage).Sum(x);
//   out[t] = x / total;    // Undefined, unless t is 0.
Value Collectives::keepToLeaders(Value Result, int64_t Width,
                                 const CallSite &Call) {
  if (Width == 0 || Call.Result || R.Given.For != Purpose::Faults)
    return Result;
  const uint64_t Salt = R.freshSymbol();
  return Value::of(Lanes<Term>::generate(R.Threads,
                                         [&](unsigned Thread) {
                                           return Term::symbol(
                                               mix(Salt, Thread));
                                         }))
      .taintedBy(R.Log.Deferred.add(
          {TaintSource::UndefinedResult, R.here(Call.At), Value::known(Width)},
          R.Threads, [&](unsigned Thread) { return Thread % Width != 0; }));
}

// A warp moves a whole tile, of which only the first element is followed.
Value Collectives::callOnMatrix(DeviceOp Op, const CallSite &Call) {
  const bool IsLoad = Op == DeviceOp::MatrixLoad;
  Order.presume(Call.At, WarpSize);
  if (Call.Arguments.size() > 1)
    if (const Argument &Tile = Call.Arguments[IsLoad ? 1 : 0]; Tile.isPointer())
      Call.Traced.record(IsLoad ? AccessKind::Read : AccessKind::Write,
                         Tile.Held, *Tile.Of->Element, Call.At);
  return Unknown.call(DeviceOp::UnmodelledInWarp, Call);
}

} // namespace cudatidy::device
