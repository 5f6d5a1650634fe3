#include "analysis/device/engine/Interpreter.h"

namespace cudatidy::device {

Target Scopes::here() const { return {I.Things.locals(), cleanups()}; }

Target Scopes::atLabel(int64_t Number) const {
  Target Made = here();
  for (const Cleanup &Each : llvm::reverse(Cleanups)) {
    if (Each.Owner != I.Current || !Each.Scope ||
        ir::findLabel(*Each.Scope, Number))
      break;
    --Made.Cleanups;
  }
  return Made;
}

void Scopes::own(const ir::Node &Definition, const Value &Address) {
  const ir::Variable &Named = *Definition.variable();
  if (!Named.IsAlias && Named.Of->isAggregate() &&
      Named.Of->layout().NeedsDestruction && I.R.Now.isAlive())
    Cleanups.push_back({&Definition, Address, I.R.Now.Running, I.Current,
                        I.Current->Scope, here()});
}

void Scopes::leave(const Guards &Test, Target &To, Departure Why) {
  if (Cleanups.size() <= To.Cleanups)
    return I.Paths.jumpIf(Test, To, Why);
  Cleanup &Last = Cleanups.back();
  const Guards Gone = I.R.Facts.both(I.R.Now.Running, Test);
  if (Gone == Never)
    return;
  // A variable that is returned lives on in the caller.
  if (Why.At->Is == ir::Op::Return &&
      Why.At->variable() == Last.Definition->variable())
    Last.Constructed = I.R.Facts.both(Last.Constructed, negate(Gone));
  Last.Jumps.push_back({Gone, &To, Why});
  I.Paths.jumpIf(Test, Last.Before, Why);
}

void Scopes::runLast() {
  Cleanup Last = std::move(Cleanups.back());
  Cleanups.pop_back();
  I.Paths.arrive(Last.Before);
  if (I.R.Now.isAlive())
    I.Paths.branch(
        {Last.Constructed}, {Last.Definition},
        [&] {
          destroy(Last.Address, *Last.Definition->variable()->Of,
                  *Last.Definition);
        },
        [] {});
  for (const Jump &Each : Last.Jumps)
    leave(Each.Gone, *Each.To, Each.Why);
}

void Scopes::destroy(const Value &Address, const ir::Type &Of,
                     const ir::Node &At) {
  if (!Of.isAggregate() || !Of.layout().NeedsDestruction || !I.R.proceed(At))
    return;
  if (Of.Is == ir::Type::Array) {
    const int64_t Length = Of.Length.value_or(INT64_MAX);
    if (Length > budget::device::DestroyedElements)
      return I.Call.skipDestructors(Address, At);
    for (int64_t Index = Length - 1; Index >= 0; --Index)
      destroy(advance(Address, Index * Of.Element->size()), *Of.Element, At);
    return;
  }
  const ir::Layout &Laid = Of.layout();
  if (const ir::Function *Own = Laid.Destructor; Own && Own->IsUserProvided)
    I.Call.runDestructor(*Own, Address, At);
  if (!Laid.IsUnion)
    for (const ir::Field *Part : llvm::reverse(Laid.Fields))
      destroy(advance(Address, Part->Offset), *Part->Of, At);
}

} // namespace cudatidy::device
