#include "analysis/device/engine/Interpreter.h"
#include "analysis/device/ptx/Registers.h"

namespace cudatidy::device {

using models::DeviceOp;
using ptx::Op;

static void meetAtBarrier(const Step &S) {
  const bool Reduces = S.Does.Does == Op::BarrierReduce;
  const bool HasCount = S.operands() > (Reduces ? 3U : 1U);
  S.I.Order.namedBarrier(S.At, S.input(Reduces),
                         HasCount ? S.input(Reduces + 1) : Value(),
                         S.Does.Does != Op::BarrierArrive);
  if (Reduces)
    S.give(Value::vague());
}

static void arrive(const Step &S) {
  Signal Says{S.pointer(1, true), Value::known(1)};
  if (S.Does.has("expect_tx"))
    S.I.Order.signal(Sync::Expect, S.At, {Says.Object, S.input(2)});
  else if (S.isGiven(2))
    Says.Count = S.input(2);
  Says.Drops = S.Does.has("arrive_drop");
  S.I.Order.signal(Sync::Arrive, S.At, std::move(Says));
  S.give(Value::vague());
}

// A test of the phase is taken to succeed, so a loop around it is left at once.
static void wait(const Step &S) {
  Signal Says{S.pointer(1, true)};
  if (S.Does.has("parity"))
    Says.Count = S.input(2);
  else
    Says.Awaits = Signal::OwnArrival;
  Says.MayGiveUp = !S.I.R.IsSpinning;
  S.I.Order.signal(Sync::Wait, S.At, std::move(Says));
  S.give(Value::known(1));
}

// Any lane may be elected, but it is the same one each time.
static void elect(const Step &S) {
  const auto Mask = uint32_t(S.input(1).constant().value_or(1));
  const Value Leader = Value::known(llvm::countr_zero(Mask));
  const std::vector<ptx::Operand> &Results = S.Does.Operands[0].Parts;
  if (Results.size() != 2)
    return S.give(Value::vague());
  S.Held.write(Results[0], Leader);
  S.Held.write(Results[1],
               valueOf(S.I.R.Facts, compare(S.I.R.Facts, Predicate::Equal,
                                            S.I.Library.lane(), Leader, {})));
}

/// Does what the intrinsic \p Which does with \p Inputs.
static Value callInWarp(const Step &S, DeviceOp Which, ArrayRef<Value> Inputs) {
  SmallVector<Argument, 4> Passed;
  for (const Value &Each : Inputs)
    Passed.push_back({&S.At, S.At.Of, Each, false});
  return S.I.Library.warps().callWithMask(
      Which, {S.I.Things, S.I.Traced, S.At, nullptr, Passed, *S.At.Of});
}

// The third input packs the width and the last lane to read. Only what an
// intrinsic can say is followed.
static void shuffle(const Step &S) {
  constexpr int64_t LastLane = WarpSize - 1;
  const DeviceOp Which = S.Does.has("up")     ? DeviceOp::ShuffleUp
                         : S.Does.has("down") ? DeviceOp::ShuffleDown
                         : S.Does.has("bfly") ? DeviceOp::ShuffleXor
                                              : DeviceOp::ShuffleIndex;
  const std::optional<int64_t> Packed = S.input(3).constant();
  const int64_t Width = WarpSize - (Packed.value_or(0) >> 8 & LastLane);
  const bool IsPlain =
      Packed && isValidShuffleWidth(Width) &&
      S.Does.Operands[0].Is != ptx::Operand::List &&
      (*Packed & LastLane) == (Which == DeviceOp::ShuffleUp ? 0 : LastLane);
  S.give(callInWarp(S, IsPlain ? Which : DeviceOp::Match,
                    {S.input(4), S.input(1), S.input(2), Value::known(Width)}));
}

static void vote(const Step &S) {
  const bool IsVote = S.Does.Name.starts_with("vote");
  const DeviceOp Which = !IsVote || S.Does.has("uni") ? DeviceOp::Match
                         : S.Does.has("ballot")       ? DeviceOp::Ballot
                         : S.Does.has("all")          ? DeviceOp::All
                                                      : DeviceOp::Any;
  S.give(
      callInWarp(S, Which,
                 {S.input(2),
                  IsVote ? valueOf(S.I.R.Facts, S.Held.test(S.Does.Operands[1]))
                         : S.input(1)}));
}

bool executeSynchronization(const Step &S) {
  Barriers &Order = S.I.Order;
  switch (S.Does.Does) {
  case Op::BarrierSync:
  case Op::BarrierArrive:
  case Op::BarrierReduce:
    meetAtBarrier(S);
    return true;
  case Op::WarpBarrier:
    callInWarp(S, DeviceOp::WarpBarrier, S.input(0));
    return true;
  case Op::ClusterWait:
    Order.clusterBarrier(S.At);
    return true;
  case Op::MbarrierInit:
  case Op::MbarrierExpect:
    Order.signal(S.Does.Does == Op::MbarrierInit ? Sync::Init : Sync::Expect,
                 S.At, {S.pointer(0, true), S.input(1)});
    return true;
  case Op::MbarrierArrive:
    arrive(S);
    return true;
  case Op::CopiesArrive:
    S.I.Async.arriveWhenDone(S.pointer(0, true), S.Does.has("noinc"), S.At);
    return true;
  case Op::MbarrierWait:
    wait(S);
    return true;
  case Op::Fence:
    Order.fence(S.At);
    return true;
  case Op::ProxyFence:
    Order.note(Sync::ProxyFence, S.At);
    return true;
  case Op::GridWait:
    Order.note(Sync::GridWait, S.At);
    return true;
  case Op::Elect:
    elect(S);
    return true;
  case Op::Shuffle:
    shuffle(S);
    return true;
  case Op::Vote:
    vote(S);
    return true;
  default:
    return false;
  }
}

} // namespace cudatidy::device
