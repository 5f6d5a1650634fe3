#include "analysis/device/ptx/Registers.h"
#include "analysis/device/engine/Interpreter.h"

namespace cudatidy::device {

using ptx::Operand;

Value Registers::readSpecial(StringRef Name) {
  if (const std::optional<models::Coordinate> Named = ptx::coordinateIn(Name))
    return I.Where.along(Named->Of, Named->Axis);
  if (Name == "laneid")
    return I.Library.lane();
  if (Name == "lanemask_lt")
    return subtract(
        calculate(Operation::ShiftLeft, Value::known(1), I.Library.lane()),
        Value::known(1));
  if (Name == "WARP_SZ")
    return Value::known(WarpSize);
  if (Name == "cluster_ctarank")
    return I.Cluster.rank();
  return Name == "cluster_nctarank" ? I.Cluster.size() : Value::vague();
}

Value Registers::read(const Operand &From) {
  switch (From.Is) {
  case Operand::Constant:
    return Value::known(From.Number);
  case Operand::Argument:
    return isGiven(From) ? Arguments[From.Number].value_or(Value::vague())
                         : Value::vague();
  case Operand::Register: {
    const std::optional<Value> Own = Named.lookup(From.Name);
    return Own ? *Own : readSpecial(From.Name);
  }
  case Operand::Sum: {
    Value Total = read(From.Parts.front());
    for (const Operand &Part : llvm::drop_begin(From.Parts))
      I.R.charge(Total = add(Total, read(Part)));
    return Total;
  }
  case Operand::Address:
    return read(From.Parts.front());
  case Operand::List:
    return From.Parts.size() == 1 ? read(From.Parts.front()) : Value::vague();
  case Operand::Unknown:
    break;
  }
  return Value::vague();
}

Condition Registers::test(const Operand &From) {
  const Value Tested = read(From);
  I.R.charge(Tested);
  return compare(I.R.Facts,
                 From.IsNegated ? Predicate::Equal : Predicate::NotEqual,
                 Tested, {}, {});
}

void Registers::write(const Operand &To, const Value &New) {
  if (To.Is == Operand::List)
    for (const Operand &Part : To.Parts)
      write(Part, To.Parts.size() == 1 ? New : Value::vague());
  if ((To.Is != Operand::Argument && To.Is != Operand::Register) ||
      !isGiven(To))
    return;
  std::optional<Value> &Old =
      To.Is == Operand::Argument ? Arguments[To.Number] : Named[To.Name];
  Old =
      Old && Writers != Always ? choose(I.R.Facts, {Writers}, New, *Old) : New;
  I.R.charge(*Old);
}

Value Step::pointer(size_t Index, bool IsShared) const {
  Value Address = input(Index);
  if (Address.Region)
    return Address;
  return IsShared ? I.Things.window().pointerAt(Address)
                  : I.Things.window().pointerAtGeneric(Address);
}

} // namespace cudatidy::device
