#include "analysis/symbolic/Formulas.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace cudatidy::symbolic {

SmallVector<unsigned, 8> membersOf(InputSet Set) {
  SmallVector<unsigned, 8> Members;
  for (; Set; Set &= Set - 1)
    Members.push_back(llvm::countr_zero(Set));
  return Members;
}

Formula Formulas::add(Step New) {
  New.Hash = llvm::hash_combine(New.Is, New.Number, New.Upper);
  for (const Formula Operand : New.Operands) {
    New.Uses |= Steps[Operand].Uses;
    New.Hash = llvm::hash_combine(New.Hash, Steps[Operand].Hash);
  }
  Steps.push_back(std::move(New));
  return Steps.size() - 1;
}

Formula Formulas::constant(int64_t Number) {
  return add({Step::Constant, {}, Number});
}

Formula Formulas::input(unsigned Index) {
  CUDA_TIDY_ASSERT(Index < MostInputs);
  return add({Step::Input, {}, Index, 0, only(Index)});
}

Formula Formulas::unknown(ArrayRef<Formula> Operands) {
  return add({Step::Unknown, {Operands.begin(), Operands.end()}});
}

Formula Formulas::sum(Formula A, Formula B) { return add({Step::Sum, {A, B}}); }

Formula Formulas::apply(Operator Which, Formula A, Formula B) {
  return add({Step::Operation, {A, B}, static_cast<int>(Which)});
}

Formula Formulas::test(Formula A, int64_t Low, int64_t High) {
  return add({Step::Test, {A}, Low, High});
}

Formula Formulas::select(Formula Condition, Formula IfTrue, Formula IfFalse) {
  return add({Step::Select, {Condition, IfTrue, IfFalse}});
}

std::optional<int64_t> Formulas::constantOf(Formula Of) const {
  return Steps[Of].Is == Step::Constant ? std::optional(Steps[Of].Number)
                                        : std::nullopt;
}

std::optional<int64_t> Formulas::compute(const Step &Of,
                                         const Numbers &Earlier) {
  if (Of.Is == Step::Constant)
    return Of.Number;
  const std::optional<int64_t> First =
      Of.Is == Step::Unknown ? std::nullopt : Earlier[Of.Operands[0]];
  if (!First)
    return std::nullopt;
  if (Of.Is == Step::Test)
    return Of.Number <= *First && *First <= Of.Upper;
  if (Of.Is == Step::Select)
    return Earlier[Of.Operands[*First ? 1 : 2]];
  const std::optional<int64_t> Second = Earlier[Of.Operands[1]];
  if (!Second)
    return std::nullopt;
  return Of.Is == Step::Sum ? llvm::checkedAdd(*First, *Second)
                            : computeExactly(static_cast<Operator>(Of.Number),
                                             *First, *Second);
}

Numbers Formulas::evaluate(const Numbers &Inputs) const {
  Numbers Results;
  Results.reserve(Steps.size());
  for (const Step &Each : Steps)
    Results.push_back(Each.Is == Step::Input ? Inputs[Each.Number]
                                             : compute(Each, Results));
  return Results;
}

} // namespace cudatidy::symbolic
