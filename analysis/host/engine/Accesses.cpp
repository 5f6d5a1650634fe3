#include "analysis/host/engine/Accesses.h"
#include "analysis/host/engine/Expressions.h"
#include "analysis/symbolic/Arithmetic.h"

namespace cudatidy::host {

void assumeNotNull(Path &P, Value Pointer) {
  if (Pointer->isInput() && !P.Known.truth(Pointer))
    P.Known.assume(Pointer, true);
}

void access(Run &R, Path &P, Value Address, bool Writes, const Node *At) {
  assumeNotNull(P, Address);
  R.Events.onAccess(P, Address, Writes, At);
}

Value combine(Run &R, Path &P, Operation Which, Value A, Value B,
              const ir::Type &Of) {
  // An address that is masked or scaled may come back as another.
  if (Which != Operation::Add && Which != Operation::Subtract)
    for (const Value Operand : {A, B})
      if (Operand->object())
        R.Mem.escape(P, Operand, Ownership::Lent);
  return Arithmetic(R.T, P.Known).apply(Which, A, B, Of.number());
}

Value convert(Run &R, Path &P, Value V, const ir::Type &From,
              const ir::Type &To) {
  if (To.Is == ir::Type::Bool)
    return R.T.truthOf(V);
  if (!To.isArithmetic() || V->object())
    return V;
  return Arithmetic(R.T, P.Known).convert(V, From.number(), To.number());
}

static Value load(Run &R, Path &P, Value Place, const Node &At) {
  access(R, P, Place, false, &At);
  if (At.Of->IsVolatile && !At.Of->isPointer())
    return R.unknown();
  const Value Held = R.Mem.read(P, Place);
  return At.Of->Is == ir::Type::Bool ? R.T.truthOf(Held) : Held;
}

void evaluateLoad(Run &R, const Node &Load, Paths &All) {
  evaluate(R, *Load[0], All);
  for (Path &P : All) {
    const Value Place = P.pop();
    P.push(load(R, P, Place, Load));
  }
}

/// The value that \p Update makes of \p Old.
static Value updated(Run &R, Path &P, const Node &Update, Value Old,
                     Value Operand) {
  const ir::Type &Of = *Update.Of;
  if (Of.isPointer()) {
    const int64_t Sign = Update.operation() == Operation::Add ? 1 : -1;
    return R.T.offset(
        Old, R.T.multiply(Operand, R.T.integer(Sign * Of.Element->size())));
  }
  const ir::Type &Wide = *Update.Source;
  return convert(R, P,
                 combine(R, P, Update.operation(), convert(R, P, Old, Of, Wide),
                         Operand, Wide),
                 Wide, Of);
}

/// A flag that is set to a constant holds that constant in any later round.
static bool isSameInEveryRound(const Node &Stored) {
  return Stored.Is == Op::Constant || Stored.Is == Op::String ||
         Stored.Is == Op::Function ||
         (Stored.Is == Op::Variable && !Stored.variable()->isInFrame());
}

void evaluateStore(Run &R, const Node &Store, Paths &All) {
  evaluate(R, *Store[1], All);
  evaluate(R, *Store[0], All);
  const bool IsUpdate = Store.Is == Op::Update;
  const bool IsStep = IsUpdate && Store.Of->Is != ir::Type::Float &&
                      (Store.operation() == Operation::Add ||
                       Store.operation() == Operation::Subtract);
  for (Path &P : All) {
    const Value Place = P.pop();
    Value New = P.pop(), Old = nullptr;
    if (IsUpdate) {
      Old = load(R, P, Place, Store);
      New = updated(R, P, Store, Old, New);
    }
    if (!Store.has(ir::Initializes)) {
      access(R, P, Place, true, &Store);
      if (R.RecordsChanges && (IsUpdate || !isSameInEveryRound(*Store[1])))
        R.noteChange(Place, *Store.Of,
                     IsStep ? R.T.subtract(New, Old) : nullptr);
      New = R.bounded(P, New);
    }
    R.Events.onStore(P, Place, New, &Store);
    R.Mem.write(P, Place, New, &Store);
    P.push(Store.has(ir::YieldsAddress) ? Place
           : Store.has(ir::YieldsOld)   ? Old
                                        : New);
  }
}

/// Whether the elements of an object of \p Of lie at offsets from its address.
static bool isBuffer(const ir::Type &Of) {
  return Of.Is != ir::Type::Record || Of.Standard == models::Class::Array;
}

void evaluateCopy(Run &R, const Node &Copy, Paths &All) {
  const Node &Read = *Copy[1];
  evaluate(R, *Read[0], All);
  evaluate(R, *Copy[0], All);
  for (Path &P : All) {
    const Value To = P.pop(), From = P.pop();
    access(R, P, From, false, &Read);
    if (!Copy.has(ir::Initializes))
      access(R, P, To, true, &Copy);
    if (Copy.has(ir::CopiesOwner))
      noteShallowCopy(R, P, From, &Copy);
    if (isBuffer(*Copy.Of)) {
      R.Mem.escape(P, From);
      R.Mem.resetBuffer(P, To, R.unknown());
    } else {
      R.Mem.copyAs(P, *Copy.Of, To, From, &Copy);
    }
    P.push(To);
  }
}

void noteShallowCopy(Run &R, const Path &P, Value From, const Node *At) {
  for (const Cell &Each : P.Memory.under(From->Root))
    if (Object *Owned = Each.Held->object();
        Owned && Each.Place->field() && (*Each.Place)[0] == From)
      Owned->Copied = R.here(At);
}

void evaluateFill(Run &R, const Node &Fill, Paths &All) {
  evaluate(R, *Fill[0], All);
  const Value Default = Fill.Is == Op::Clear ? R.T.integer(0) : R.unknown();
  for (Path &P : All) {
    const Value Place = P.operand(0);
    if (isBuffer(*Fill.Of))
      R.Mem.resetBuffer(P, Place, Default);
    else
      R.Mem.resetObject(P, Place, Default);
    // The destructors of elements are not followed.
    if (Fill.Of->Is == ir::Type::Array && Fill.Of->layout().NeedsDestruction)
      R.Mem.share(P, Place);
  }
}

} // namespace cudatidy::host
