#include "analysis/device/engine/Builtins.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cudatidy::device {

using models::DeviceOp;

Value Builtins::call(const CallSite &Call) {
  const models::DeviceBuiltin &Does = Call.Callee->description().OnDevice;
  if (std::optional<Value> Made = Pipeline.call(Does, Call))
    return std::move(*Made);
  if (std::optional<Value> Made = Group.call(Does, Call))
    return std::move(*Made);
  if (models::isWarpOperation(Does.Op) && !Call.Arguments.empty())
    return Warp.callWithMask(Does.Op, Call);
  if (std::optional<Value> Made = callOnNumbers(Does.Op, Call))
    return Call.give(*Made);
  if (std::optional<Value> Made = callOnMemory(Does.Op, Call))
    return std::move(*Made);
  switch (Does.Op) {
  case DeviceOp::BlockBarrier:
    Order.blockBarrier(Call.At);
    return Value::symbol(R.freshSymbol());
  case DeviceOp::BlockCollective:
    return Collective.callOnBlock(Does, Call);
  case DeviceOp::WarpCollective:
    return Collective.callOnWarp(Does, Call);
  case DeviceOp::AtomicMember:
  case DeviceOp::AtomicMemberLoad:
  case DeviceOp::AtomicMemberSwap:
    return Atomic.callMember(Does, Call);
  case DeviceOp::MakeReference: {
    Value Made = Call.give(Value::vague());
    Call.Things.poke(Made, Slot(AddressSize), Call.Arguments[0].Held);
    return Made;
  }
  case DeviceOp::GroupCopy:
  case DeviceOp::PipelineCopy:
  case DeviceOp::BarrierCopy:
    return Unknown.call(DeviceOp::Unmodelled, Call);
  case DeviceOp::MatrixLoad:
  case DeviceOp::MatrixStore:
    return Collective.callOnMatrix(Does.Op, Call);
  case DeviceOp::MakeVector:
    return Call.giveVector(llvm::map_to_vector(
        Call.Arguments, [&](const Argument &Each) { return Call.read(Each); }));
  case DeviceOp::Varying:
    Unknown.call(DeviceOp::Opaque, Call);
    return Call.give(opaque(R.freshSymbol(), Where.threadRank()));
  case DeviceOp::Lane:
    return lane();
  case DeviceOp::Print:
    for (const Argument &Each : Call.Arguments)
      Call.Traced.use(Each.Held.Tainted, Call.At, false);
    R.Log.Prints.push_back(R.Now.Running);
    return Value::vague();
  case DeviceOp::Fence:
    Order.fence(Call.At);
    return {};
  case DeviceOp::Trap:
    trap();
    return {};
  case DeviceOp::Release:
    return {};
  default:
    return Unknown.call(Does.Op, Call);
  }
}

Value Builtins::lane() const {
  return calculate(Operation::Remainder, Where.threadRank(),
                   Value::known(WarpSize));
}

// A trap that may not be reached is taken not to be, so that after
// `assert(n % 256 == 0)` no fault rests on a ragged length.
void Builtins::trap() {
  if (llvm::is_contained(R.Now.Running, Always))
    R.Log.End = Ending::Trapped;
  else
    for (const Guard G : {R.Now.Running[0], R.Now.Running[R.Threads - 1]})
      R.Facts.assume(negate(G));
}

static Value countBits(DeviceOp Op, const Value &Input, unsigned Width) {
  // The count of the lower lanes that voted yes is any slot of a compaction:
  //   kept[__popc(votes & lanemask_lt)] = item;
  if (Op == DeviceOp::CountOnes && !Input.isKnown() && !Input.IsVague &&
      !Input.isUniform())
    return Value::of(
               zipWith([](Term T) { return Term{0, 0, mix(T.digest(), 0)}; },
                       Input.Terms))
        .taintedBy(Input.Tainted);
  if (!Input.isKnown())
    return opaque(unsigned(Op), Input);
  auto Count = [=](Term T) {
    const uint64_t Bits = symbolic::wrap(T.Number, {Width, false});
    if (Op == DeviceOp::CountOnes)
      return Term::known(llvm::popcount(Bits));
    if (Op == DeviceOp::FirstSet)
      return Term::known(Bits ? llvm::countr_zero(Bits) + 1 : 0);
    return Term::known(Width - llvm::bit_width(Bits));
  };
  return Value::of(zipWith(Count, Input.Terms));
}

std::optional<Value> Builtins::callOnNumbers(DeviceOp Op,
                                             const CallSite &Call) {
  if (Call.Arguments.empty() ||
      !llvm::all_of(Call.Arguments, [](const Argument &Each) {
        return Each.Of->isArithmetic() || Each.Of->Is == ir::Type::Unknown;
      }))
    return std::nullopt;
  const NumberType Type = Call.Arguments[0].Of->number();
  switch (Op) {
  case DeviceOp::Absolute: {
    const Value Input = Call.input(0);
    return calculate(Operation::Maximum, Input,
                     calculate(Operation::Subtract, {}, Input, Type), Type);
  }
  case DeviceOp::Multiply: {
    const Value First = Call.input(0);
    return calculate(Operation::Multiply, First,
                     Call.read(Call.Arguments.back()), Type);
  }
  case DeviceOp::CountOnes:
  case DeviceOp::FirstSet:
  case DeviceOp::LeadingZeros:
    return countBits(Op, Call.input(0), Type.Bits);
  default:
    return std::nullopt;
  }
}

std::optional<Value> Builtins::callOnMemory(DeviceOp Op, const CallSite &Call) {
  if (Call.Arguments.empty())
    return std::nullopt;
  const Value &First = Call.Arguments[0].Held;
  if (Op == DeviceOp::Allocate) {
    Value Block = Call.Things.allocate(Call.At, First);
    R.notePointer(PointerEvent::Allocated, Block.Region, Call.At);
    return Block;
  }
  if (!Call.Arguments[0].isPointer())
    return std::nullopt;
  const ir::Type &Pointee = *Call.Arguments[0].Of->Element;
  if (Op == DeviceOp::Atomic || Op == DeviceOp::AtomicSwap)
    return Atomic.callIntrinsic(Call.Callee->description().OnDevice, Call);
  if (Op == DeviceOp::Load)
    return Call.give(Call.read({&Call.At, &Pointee, First, true}));
  if (Op == DeviceOp::Store && Call.Arguments.size() == 2) {
    const Value Stored = Call.input(1);
    Call.Traced.record(AccessKind::Write, First, Pointee, Call.At, Stored);
    Call.Things.fill(First, Pointee, Stored);
    return Value();
  }
  if ((Op != DeviceOp::Copy && Op != DeviceOp::Fill) ||
      Call.Arguments.size() != 3)
    return std::nullopt;
  copyBytes(Call, Op == DeviceOp::Fill);
  return First;
}

void Builtins::copyBytes(const CallSite &Call, bool IsFill) {
  const Value &To = Call.Arguments[0].Held, &From = Call.Arguments[1].Held;
  const int64_t Size = Call.Arguments[2].Held.constant().value_or(0);
  // A probe must not lose sight of the pointers among the bytes.
  if (!IsFill && R.Given.isProbe())
    Call.Things.escape(From, false, Call.At);
  if (Size <= 0 || Size > budget::device::LargestStore)
    return Call.Things.escape(To, true, Call.At);
  const Slot Bytes(Size);
  if (!IsFill)
    Call.Traced.record(AccessKind::Read, From, Bytes, Call.At);
  const Value Stored = IsFill ? From : Call.Things.peek(From, Bytes);
  Call.Traced.record(AccessKind::Write, To, Bytes, Call.At, Stored);
  Call.Things.poke(To, Bytes, IsFill ? Value::vague() : Stored);
}

} // namespace cudatidy::device
