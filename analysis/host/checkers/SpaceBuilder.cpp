#include "analysis/host/checkers/SpaceBuilder.h"

namespace cudatidy::host {

/// Whether \p V stands for a formula that is not followed, as an element of a
/// table does that a loop has filled.
static bool isBlurred(Value V) {
  return V->IsBlurred || (V->Is == Kind::Initial && (*V)[1]->IsBlurred);
}

Formula SpaceBuilder::formulaOf(Value V) {
  if (!V || V->object())
    return 0;
  if (const auto Found = Translated.find(V); Found != Translated.end())
    return Found->second;
  const std::optional<int64_t> Number = Known.number(V);
  const Value Chosen = Known.resolve(V);
  const Formula Made = Number        ? Space.Code.constant(*Number)
                       : Chosen != V ? formulaOf(Chosen)
                                     : translate(V);
  Translated[V] = Made;
  if (!Number && V->Is != Kind::Affine)
    for (const Narrowing &Each : Tracker.narrowingsOf(V))
      Space.NarrowSteps.push_back({formulaOf(Each.Held), Each.At});
  return Made;
}

Formula SpaceBuilder::translateUnknown(Value V) {
  if (isBlurred(V))
    return 0;
  Input New = Tracker.describe(V, P, Known);
  const bool IsCall = llvm::any_of(V->Operands, std::mem_fn(&Term::function));
  // Of a test that cannot be followed, it matters which inputs it is given.
  if (V->is(Operator::Opaque) && !New.IsChosen && (IsReadingTests || !IsCall))
    return Space.Code.unknown(llvm::map_to_vector(
        V->Operands, [&](Value Operand) { return formulaOf(Operand); }));
  if (Space.Inputs.size() == Formulas::MostInputs)
    return 0;
  Space.Inputs.push_back(std::move(New));
  return Space.Code.input(Space.Inputs.size() - 1);
}

Formula SpaceBuilder::translate(Value V) {
  if (V->isInput() || V->is(Operator::Opaque))
    return translateUnknown(V);
  if (!llvm::is_contained(
          {Kind::Affine, Kind::Sum, Kind::Operation, Kind::Test, Kind::Select},
          V->Is))
    return 0;
  Formulas &Code = Space.Code;
  const auto Parts = llvm::map_to_vector(
      V->Operands, [&](Value Operand) { return formulaOf(Operand); });
  if (V->Is == Kind::Test)
    return Code.test(Parts[0], V->Number, V->Upper);
  if (V->Is == Kind::Select)
    return Code.select(Parts[0], Parts[1], Parts[2]);
  if (V->Is == Kind::Operation)
    return Code.apply(static_cast<Operator>(V->Number), Parts[0], Parts[1]);
  Formula Total = Code.constant(V->Number);
  if (V->Is == Kind::Affine)
    return Code.sum(Total, Code.apply(Operator::Multiply, Parts[0],
                                      Code.constant(V->Upper)));
  for (size_t I = 0; I < Parts.size(); I += 2)
    Total =
        Code.sum(Total, Code.apply(Operator::Multiply, Parts[I], Parts[I + 1]));
  return Total;
}

LaunchNumber SpaceBuilder::numberOf(Value V) {
  const Formula Of = formulaOf(V);
  if (const std::optional<int64_t> Number = Space.Code.constantOf(Of))
    return {Number};
  // The choices that have been made may leave only constants in it.
  if (Of && !Space.Code.inputsOf(Of))
    return {Space.Code.evaluate(Space.unassigned())[Of]};
  return {std::nullopt, Of};
}

InputSet SpaceBuilder::inputsOf(ArrayRef<Value> Values) {
  InputSet Set = 0;
  for (const Value Each : Values)
    Set |= Space.Code.inputsOf(formulaOf(Each));
  return Set;
}

bool SpaceBuilder::mentionsInput(Value V) const {
  bool Mentions = false;
  forEachTerm(V, [&](Value Part) {
    Mentions |= Space.Code.inputsOf(Translated.lookup(Part)) != 0;
    return !Mentions && Part->Is != Kind::Initial;
  });
  return Mentions;
}

std::shared_ptr<const InputSpace> SpaceBuilder::finish() {
  IsReadingTests = true;
  std::vector<Assumptions::Fact> Bearing;
  for (const Assumptions::Fact &Each : Known.facts())
    if (!Space.Inputs.empty() &&
        !Space.Code.isInput(Translated.lookup(Each.first)) &&
        mentionsInput(Each.first))
      Bearing.push_back(Each);
  // Each is computed, and not looked up among the facts.
  for (const auto &[Tested, Allowed] : Bearing)
    Space.Tests.push_back({translate(Tested), Allowed});
  return std::make_shared<const InputSpace>(std::move(Space));
}

} // namespace cudatidy::host
