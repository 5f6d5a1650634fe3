// Floating-point results, carries and saturation are not followed.

#include "analysis/device/engine/Interpreter.h"
#include "analysis/device/ptx/Registers.h"

namespace cudatidy::device {

using ptx::Op;
using ptx::ScalarType;

static NumberType numberOf(ScalarType Of) {
  return {Of.Bits, Of.Is == ScalarType::Signed};
}

/// Operand \p Index as a number of the type \p Of. A pointer stays one while it
/// has all its bits.
static Value integer(const Step &S, size_t Index, NumberType Of) {
  Value Given = S.input(Index);
  if (Given.Region && Of.Bits < 64)
    Given = S.I.Things.window().genericAddressOf(Given);
  return convert(Given, {}, Of);
}

static std::optional<Operation> operationOf(Op Does) {
  static constexpr std::pair<Op, Operation> Table[] = {
      {Op::Add, Operation::Add},
      {Op::Subtract, Operation::Subtract},
      {Op::Multiply, Operation::Multiply},
      {Op::MultiplyAdd, Operation::Multiply},
      {Op::Divide, Operation::Divide},
      {Op::Remainder, Operation::Remainder},
      {Op::Minimum, Operation::Minimum},
      {Op::Maximum, Operation::Maximum},
      {Op::And, Operation::And},
      {Op::Or, Operation::Or},
      {Op::Xor, Operation::Xor},
      {Op::ShiftLeft, Operation::ShiftLeft},
      {Op::ShiftRight, Operation::ShiftRight}};
  for (const auto [Instruction, Which] : Table)
    if (Instruction == Does)
      return Which;
  return std::nullopt;
}

static Value computeInteger(const Step &S, NumberType Of) {
  const Op Does = S.Does.Does;
  Value A = integer(S, 1, Of);
  if (Does == Op::Move)
    return A;
  if (A.Region && Does != Op::Add && Does != Op::Subtract)
    return Value::vague();
  if (Does == Op::Negate || Does == Op::Not)
    return calculate(Operation::Subtract, Value::known(-(Does == Op::Not)), A,
                     Of);
  const Value B = integer(S, 2, Of);
  if (Does == Op::ExtractBits) {
    const int64_t Length = S.input(3).constant().value_or(Of.Bits);
    if (Of.IsSigned || Length < 0 || Length >= Of.Bits)
      return Value::vague();
    return calculate(Operation::And, calculate(Operation::ShiftRight, A, B, Of),
                     Value::known(llvm::maskTrailingOnes<uint64_t>(Length)),
                     Of);
  }
  if (S.Does.has("wide") && Of.Bits < 64)
    Of.Bits *= 2;
  const Value Result = calculate(*operationOf(Does), A, B, Of);
  return Does == Op::MultiplyAdd
             ? calculate(Operation::Add, Result, integer(S, 3, Of), Of)
             : Result;
}

static Guards combine(Logic &Facts, Op Does, const Guards &A, const Guards &B) {
  if (Does == Op::And)
    return Facts.both(A, B);
  return Does == Op::Or
             ? Facts.either(A, B)
             : Facts.both(Facts.either(A, B), negate(Facts.both(A, B)));
}

static Value computePredicate(const Step &S) {
  Logic &Facts = S.I.R.Facts;
  const Condition A = S.Held.test(S.Does.Operands[1]);
  if (S.Does.Does == Op::Move || S.Does.Does == Op::Not)
    return valueOf(Facts, S.Does.Does == Op::Move ? A : !A);
  return valueOf(Facts, {combine(Facts, S.Does.Does, A.Holds,
                                 S.Held.test(S.Does.Operands.back()).Holds)});
}

static Value setPredicate(const Step &S, NumberType Of) {
  static constexpr std::pair<llvm::StringLiteral, Predicate> Table[] = {
      {"eq", Predicate::Equal},          {"ne", Predicate::NotEqual},
      {"lt", Predicate::Less},           {"lo", Predicate::Less},
      {"le", Predicate::LessOrEqual},    {"ls", Predicate::LessOrEqual},
      {"gt", Predicate::Greater},        {"hi", Predicate::Greater},
      {"ge", Predicate::GreaterOrEqual}, {"hs", Predicate::GreaterOrEqual}};
  Logic &Facts = S.I.R.Facts;
  const Value A = integer(S, 1, Of), B = integer(S, 2, Of);
  const auto *Found =
      llvm::find_if(Table, [&](auto &Each) { return S.Does.has(Each.first); });
  if (Found == std::end(Table) || A.Region != B.Region)
    return Value::vague();
  Condition Holds = compare(Facts, Found->second, A, B, Of);
  if (S.operands() > 3)
    Holds.Holds = combine(Facts,
                          S.Does.has("and")  ? Op::And
                          : S.Does.has("or") ? Op::Or
                                             : Op::Xor,
                          Holds.Holds, S.Held.test(S.Does.Operands[3]).Holds);
  return valueOf(Facts, Holds);
}

static Value convertAddress(const Step &S) {
  if (!S.Does.has("shared"))
    return S.input(1);
  return S.Does.has("to") ? S.I.Things.window().addressOf(S.pointer(1, false))
                          : S.pointer(1, true);
}

static Value mapAddress(const Step &S) {
  const bool IsShared = S.Does.has("shared");
  const Value Remote = S.I.Cluster.map(S.pointer(1, IsShared), S.input(2));
  return IsShared ? S.I.Things.window().addressOf(Remote) : Remote;
}

static Value compute(const Step &S) {
  const Op Does = S.Does.Does;
  if (Does == Op::ConvertAddress)
    return convertAddress(S);
  if (Does == Op::MapAddress)
    return mapAddress(S);
  const SmallVector<ScalarType, 2> Types = S.Does.types();
  if (Types.empty())
    return Value::vague();
  if (Types.front().Is == ScalarType::Predicate)
    return computePredicate(S);
  if (!llvm::all_of(Types, std::mem_fn(&ScalarType::isInteger)) ||
      S.Does.has("sat") || S.Does.has("pack"))
    return Value::vague();
  const NumberType Of = numberOf(Types.back());
  if (Does == Op::SetPredicate)
    return setPredicate(S, Of);
  if (Does == Op::Select)
    return choose(S.I.R.Facts, S.Held.test(S.Does.Operands[3]),
                  integer(S, 1, Of), integer(S, 2, Of));
  if (Does == Op::Convert)
    return convert(integer(S, 1, Of), Of, numberOf(Types.front()));
  return S.Does.has("hi") ? Value::vague() : computeInteger(S, Of);
}

bool executeArithmetic(const Step &S) {
  const Op Does = S.Does.Does;
  if (!operationOf(Does) &&
      !llvm::is_contained({Op::Move, Op::Convert, Op::ConvertAddress,
                           Op::MapAddress, Op::Negate, Op::Not, Op::ExtractBits,
                           Op::SetPredicate, Op::Select},
                          Does))
    return false;
  S.give(compute(S));
  return true;
}

} // namespace cudatidy::device
