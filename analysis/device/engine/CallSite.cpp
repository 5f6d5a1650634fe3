#include "analysis/device/engine/CallSite.h"

namespace cudatidy::device {

Slot Argument::slot() const {
  Slot Made(*Of);
  // A member may be packed.
  if (At->Is == ir::Op::Argument && (*At)[0]->Is == ir::Op::Member)
    Made.Alignment = 1;
  return Made;
}

Value CallSite::read(const Argument &Passed) const {
  if (!Passed.IsAddress)
    return Passed.Held;
  if (!Passed.Of->isAggregate())
    return Traced.load(Passed.Held, Passed.slot(), *Passed.At);
  Traced.record(AccessKind::Read, Passed.Held, Passed.slot(), *Passed.At);
  return Things.digestOf(Passed.Held, *Passed.Of);
}

Value CallSite::operand(const Argument &Passed) const {
  if (!Passed.Of->isAggregate())
    return read(Passed);
  const auto Leaves =
      Passed.At->Of->isAggregate() ? leavesOf(*Passed.Of) : std::nullopt;
  return Leaves && Leaves->size() == 1
             ? Things.peek(Passed.Held, *Leaves->front().Of)
             : Passed.Held;
}

Value CallSite::give(const Value &Whole) const {
  if (!Result && !Gives.isReference())
    return Whole;
  const ir::Type &Of = *Gives.withoutReference();
  Value Address = Result ? *Result : Things.newLocal(Of);
  Traced.initialize(Address, Of, Whole, At);
  return Address;
}

Value CallSite::giveVector(ArrayRef<Value> Parts) const {
  const auto Leaves = leavesOf(Gives);
  if (!Result || !Leaves || Leaves->size() != Parts.size())
    return give(Value::vague());
  for (const auto &[Part, Held] : llvm::zip(*Leaves, Parts))
    Traced.initialize(advance(*Result, Part.Offset), *Part.Of, Held, At);
  return *Result;
}

} // namespace cudatidy::device
