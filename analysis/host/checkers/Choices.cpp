#include "analysis/host/checkers/Choices.h"
#include "analysis/Budgets.h"

namespace cudatidy::host {

std::optional<std::pair<Value, Value>> asRoundedUp(Value V) {
  // (n - 1) / d + 1, and n / d + 1, which rounds up more than it must.
  if (V->Is == Kind::Affine && V->Upper == 1 && V->Number == 1 &&
      (*V)[0]->is(Operator::Divide))
    return std::pair((*(*V)[0])[0], (*(*V)[0])[1]);
  if (!V->is(Operator::Divide))
    return std::nullopt;
  const Value Top = (*V)[0], Divisor = (*V)[1];
  if (Top->Is == Kind::Affine &&
      (Divisor->integer() ? Top->Number == Divisor->Number - 1
                          : Top->Number == -1))
    return std::pair((*Top)[0], Divisor);
  return std::nullopt;
}

void forEachLive(ArrayRef<Value> Values, const Assumptions &Known,
                 llvm::function_ref<void(Value)> Visit) {
  for (const Value V : Values)
    if (V)
      forEachTerm(V, [&](Value Part) {
        if (const Value Chosen = Known.resolve(Part); Chosen != Part) {
          forEachLive(Chosen, Known, Visit);
          return false;
        }
        if (Known.number(Part))
          return false;
        Visit(Part);
        return !Part->isInput() && !Part->is(Operator::Opaque) &&
               !Part->object();
      });
}

static void decide(ArrayRef<Value> All, const Assumptions &Known,
                   std::vector<Assumptions> &Decided) {
  Value Gate = nullptr;
  forEachLive(All, Known, [&](Value Part) {
    if (!Gate && Part->Is == Kind::Select)
      Gate = (*Part)[0];
  });
  if (!Gate) {
    // A choice may clash with a fact about a formula that holds it.
    if (llvm::none_of(Known.facts(), [&](const Assumptions::Fact &Each) {
          return Known.rangeOf(Each.first).empty();
        }))
      Decided.push_back(Known);
    return;
  }
  for (const bool Holds : {true, false}) {
    Assumptions Side = Known;
    if (Decided.size() == budget::host::LaunchChoices ||
        !Side.assume(Gate, Holds))
      continue;
    if (Side.truth(Gate))
      decide(All, Side, Decided);
    else
      Decided.push_back(std::move(Side));
  }
}

std::vector<Assumptions> decideChoices(ArrayRef<Value> Values,
                                       const Assumptions &Known) {
  std::vector<Assumptions> Decided;
  decide(Values, Known, Decided);
  return Decided;
}

} // namespace cudatidy::host
