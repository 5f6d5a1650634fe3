#include "analysis/device/engine/Atomics.h"

namespace cudatidy::device {

using models::DeviceOp;

Value Atomics::update(const Value &Address, Slot What, const Value &Operand,
                      Use How) {
  // To swap in a constant until that succeeds takes a lock, and to swap with no
  // look at the result gives it back:
  //   while (atomicCAS(&lock, 0, 1)) {}    ...    atomicExch(&lock, 0);
  if (How.Swaps && !How.IsResultUsed) {
    R.HoldsLock = false;
  } else if (How.Swaps && Operand.constant() && R.IsSpinning) {
    R.HoldsLock = true;
    R.Lost.veto(How.At, "this may take a lock, under which no access counts as "
                        "a race");
  }
  // A ticket from a counter may order the blocks:
  //   if (atomicInc(&done, gridDim.x) == gridDim.x - 1) sumTheParts();
  if (How.IsResultUsed && What.AtomicIn == Scope::Device &&
      Address.Region > 0 && R.Log.Regions[Address.Region].In == Space::Global) {
    R.Log.BlocksCooperate = true;
    R.Lost.veto(How.At, "this result may order the blocks, so races between "
                        "them are not sought");
  }
  Taints Unwritten;
  if (!How.Swaps) {
    Unwritten = Traced.taintUnwritten(Address, What, How.At);
    Unwritten = eitherTaint(Unwritten, Things.peek(Address, What).Tainted);
  }
  const size_t Before = R.Log.Accesses.size();
  Traced.record(AccessKind::Atomic, Address, What, How.At,
                Value(Operand).taintedBy(Unwritten));
  if (R.Log.Accesses.size() > Before)
    R.Log.Accesses.back().IsSwap = How.Swaps && !How.IsResultUsed;
  // The taint of an unknown element would be lost.
  if (!Address.isKnown())
    Traced.use(Unwritten, How.At, false);
  Value Old = opaque(R.freshSymbol(), Where.threadRank()).taintedBy(Unwritten);
  // Whichever thread comes last, all then read the same.
  if (Unwritten == Taints() && Address.Region > 0)
    Things.memory().write(Address, What.Size, {}, R.Now.Running, false);
  else
    Things.poke(Address, What,
                Value::symbol(R.freshSymbol()).taintedBy(Unwritten));
  return Old;
}

static Slot atomicSlot(Slot What, const models::DeviceBuiltin &Does) {
  What.AtomicIn = Does.IsBlockScoped ? Scope::Block : Scope::Device;
  return What;
}

Value Atomics::callIntrinsic(const models::DeviceBuiltin &Does,
                             const CallSite &Call) {
  const Argument &Target = Call.Arguments[0];
  return Call.give(update(Target.Held, atomicSlot(*Target.Of->Element, Does),
                          Call.read(Call.Arguments.back()),
                          {Call.At, Does.Op == DeviceOp::AtomicSwap,
                           Call.At.usage() == ir::Usage::Used}));
}

// The memory order is not read. Each operation is taken to have the strongest.
Value Atomics::callMember(const models::DeviceBuiltin &Does,
                          const CallSite &Call) {
  Value Address = Call.Arguments[0].Held;
  // An object of one thread's own is a reference, which holds the address.
  if (Address.isLocal())
    Address = Things.peek(Address, Slot(AddressSize));
  if (Address.Region <= 0 || Does.Number <= 0) {
    R.Lost.gap(Call.At, "it is not known what this atomic refers to");
    Order.presumeEverything(Call.At);
    return Call.give(Value::vague());
  }
  const Slot What = atomicSlot(Slot(Does.Number), Does);
  for (const Argument &Expected : Call.Arguments.drop_front())
    if (Expected.IsAddress && !Expected.Of->IsConst)
      Things.escape(Expected.Held, true, Call.At);
  if (Does.Op == DeviceOp::AtomicMemberLoad) {
    Things.memory().havoc(Address.Region);
    return Call.give(Traced.load(Address, What, Call.At));
  }
  Order.fence(Call.At);
  const bool Swaps = Does.Op == DeviceOp::AtomicMemberSwap;
  return Call.give(update(
      Address, What, Swaps ? Value() : Value::vague(),
      {Call.At, Swaps,
       Call.Gives.Is != ir::Type::Void && Call.At.usage() == ir::Usage::Used}));
}

} // namespace cudatidy::device
