#include "analysis/device/sync/Pipelines.h"

namespace cudatidy::device {

using models::DeviceOp;

// Which thread of a group copies which bytes is not promised. Here each copies
// an even share.
void Pipelines::copy(DeviceOp Op, const CallSite &Call) {
  const bool HasGroup = !Call.Arguments[0].isPointer();
  const ArrayRef<Argument> Given = Call.Arguments.drop_front(HasGroup);
  const std::optional<Groups::Member> Own =
      HasGroup ? Group.memberOf(Call) : Groups::Member{{}, 1};
  // The other form counts elements: (to, count, from, count).
  const bool CountsBytes = Given[1].isPointer();
  const Value &To = Given[0].Held, &From = Given[CountsBytes ? 1 : 2].Held;
  const int64_t Bytes =
      CountsBytes ? Call.operand(Given[2]).constant().value_or(0) : 0;
  if (!Own || Bytes <= 0 || !llvm::isInt<32>(Bytes)) {
    Call.Things.escape(From, false, Call.At);
    Call.Things.escape(To, true, Call.At);
  } else {
    constexpr int64_t Word = 4;
    const int64_t Share =
        std::max(Bytes / Own->Threads / Word * Word, std::min(Bytes, Word));
    Paths.narrow(compare(R.Facts, Predicate::Less, Own->Rank,
                         Value::known(Bytes / Share), {})
                     .Holds,
                 [&] {
                   const Value Source = addScaled(From, Own->Rank, Share);
                   Async.readSource(Source, Slot(Share), Always, Call.At);
                   Async.write(addScaled(To, Own->Rank, Share), Slot(Share),
                               Source, Queue::Copies, Call.At);
                 });
  }
  if (Op == DeviceOp::GroupCopy)
    Async.commit(Queue::Copies, Call.At);
  else if (Op == DeviceOp::BarrierCopy)
    Async.arriveWhenDone(Given.back().Held, false, Call.At);
}

// The object is made to hold the address of its shared state, and then the
// number of its stages.
Value Pipelines::make(int64_t Stages, const CallSite &Call) {
  Value Made = Call.give(Value::vague());
  Call.Things.poke(Made, Slot(AddressSize), Call.Arguments[1].Held);
  Call.Things.poke(advance(Made, AddressSize), Slot(1), Value::known(Stages));
  Group.synchronize(Call);
  return Made;
}

// Each stage has two barriers: one for "filled" and one for "empty again".
void Pipelines::useStage(DeviceOp Op, const CallSite &Call) {
  const Value &Object = Call.Arguments[0].Held;
  const bool IsAboutEmpty =
      Op == DeviceOp::PipelineAcquire || Op == DeviceOp::PipelineRelease;
  const std::optional<int64_t> Stages =
      Call.Things.peek(advance(Object, AddressSize), Slot(1)).constant();
  if (Stages.value_or(0) <= 0) {
    R.Lost.gap(Call.At, "it is not known which pipeline this is");
    return Order.presumeEverything(Call.At);
  }
  Signal Says{
      advance(Call.Things.peek(Object, Slot(AddressSize)), IsAboutEmpty),
      Value::known(1)};
  Says.Ring = Stages.value_or(0);
  Says.Of = Op == DeviceOp::PipelineCommit ? Queue::Copies : Queue::None;
  Says.Awaits = IsAboutEmpty ? Signal::PreviousTurn : Signal::ThisTurn;
  // A pipeline lets go of those who wait when the others have quit it.
  Says.MayGiveUp = true;
  const bool Waits =
      Op == DeviceOp::PipelineAcquire || Op == DeviceOp::PipelineWait;
  Order.signal(Waits ? Sync::Wait : Sync::Arrive, Call.At, std::move(Says));
}

std::optional<Value> Pipelines::call(const models::DeviceBuiltin &Does,
                                     const CallSite &Call) {
  constexpr size_t LeastOfCopy = 4;
  const size_t Count = Call.Arguments.size();
  switch (Does.Op) {
  case DeviceOp::GroupCopy:
  case DeviceOp::PipelineCopy:
  case DeviceOp::BarrierCopy:
    if (Count < LeastOfCopy ||
        !Call.Arguments[!Call.Arguments[0].isPointer()].isPointer())
      return std::nullopt;
    copy(Does.Op, Call);
    return Call.give(Value::vague());
  case DeviceOp::GroupWait:
    Async.drain(Queue::Copies, Does.Number, Call.At);
    Group.synchronize(Call);
    return Value();
  case DeviceOp::MakePipeline:
    return Count > 1 ? std::optional(make(Does.Number, Call)) : std::nullopt;
  case DeviceOp::PipelineAcquire:
  case DeviceOp::PipelineCommit:
  case DeviceOp::PipelineWait:
  case DeviceOp::PipelineRelease:
    if (Count == 0)
      return std::nullopt;
    useStage(Does.Op, Call);
    return Value();
  default:
    return std::nullopt;
  }
}

} // namespace cudatidy::device
