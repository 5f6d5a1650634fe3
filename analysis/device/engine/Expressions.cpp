#include "analysis/device/engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy::device {

using ir::Node;
using ir::Op;

static bool isConversionToBool(const Node &E) {
  return E.Is == Op::Convert && E.Of->Is == ir::Type::Bool;
}

Condition Expressions::test(const Node &E) {
  if (!R.proceed(E))
    return {};
  const llvm::SaveAndRestore Deeper(R.Depth, R.Depth + 1);
  if (E.Is == Op::And || E.Is == Op::Or)
    return testLogical(E);
  if (E.Is == Op::Not)
    return !test(*E[0]);
  if (isConversionToBool(E))
    return test(*E[0]);
  if (E.Is != Op::Compare)
    return I.Operate.compare(E, Predicate::NotEqual, evaluate(E), {}, *E.Of);
  const Value Left = evaluate(*E[0]);
  return I.Operate.compare(E, E.predicate(), Left, evaluate(*E[1]), *E.Source);
}

Condition Expressions::testLogical(const Node &E) {
  const bool IsOr = E.Is == Op::Or;
  const Condition Left = test(*E[0]);
  const Condition GoesOn = IsOr ? !Left : Left;
  Condition Right;
  I.Paths.branch(
      GoesOn, {&E}, [&] { Right = IsOr ? !test(*E[1]) : test(*E[1]); }, [] {});
  auto Either = [](Guard G, Taint First, Taint Second) {
    return First || G != Always ? First : Second;
  };
  const Condition Both{
      R.Facts.both(GoesOn.Holds, Right.Holds),
      zipWith(Either, GoesOn.Holds, Left.Tainted, Right.Tainted)};
  return IsOr ? !Both : Both;
}

Value Expressions::evaluate(const Node &E) {
  if (!R.proceed(E) || !R.Now.isAlive())
    return Value::vague();
  const llvm::SaveAndRestore Deeper(R.Depth, R.Depth + 1);
  // These hand on a value that exists, which takes no step for each thread.
  switch (E.Is) {
  case Op::Constant:
    return Value::known(E.Number);
  case Op::Variable:
    return addressOf(*E.variable());
  case Op::This:
    return I.Current->This;
  case Op::Result:
    return I.Current->Result;
  case Op::Load: {
    Value Loaded = I.Traced.load(evaluate(*E[0]), Slot::of(E), E);
    R.SawVarying |= !Loaded.isUniform();
    return Loaded;
  }
  case Op::Store:
  case Op::Copy:
  case Op::Clear:
  case Op::Havoc:
    return access(E);
  case Op::Convert:
    return isConversionToBool(E) ? valueOf(R.Facts, test(*E[0]))
                                 : I.Operate.convert(E, evaluate(*E[0]));
  case Op::Sequence:
    for (const Node *Part : E.Operands.drop_back())
      evaluate(*Part);
    return evaluate(*E.Operands.back());
  case Op::Discard:
    return evaluate(*E[0]);
  case Op::Temporary: {
    Value Address = begin(E);
    I.Lifetimes.own(E, Address);
    return Address;
  }
  default:
    Value Made = compute(E);
    R.charge(Made);
    return Made;
  }
}

Value Expressions::compute(const Node &E) {
  switch (E.Is) {
  case Op::Symbol:
    return Value::symbol(mix(llvm::xxh3_64bits(E.Text), 0));
  case Op::String:
    return Value::vague();
  case Op::Function:
    return I.Call.addressOf(*E.function());
  case Op::Coordinate:
    return I.Where.along(E.coordinate(), E.Number);
  case Op::Member: {
    const Value Object = evaluate(*E[0]);
    return E.field()->IsBitField ? Value::vague(Object.Region)
                                 : advance(Object, E.field()->Offset);
  }
  case Op::Derived:
    return advance(evaluate(*E[0]), -E.field()->Offset);
  case Op::Offset: {
    const Value Pointer = evaluate(*E[0]);
    return I.Operate.offset(E, Pointer, evaluate(*E[1]));
  }
  case Op::Update:
    return update(E);
  case Op::Binary: {
    const Value Left = evaluate(*E[0]);
    return I.Operate.binary(E, Left, evaluate(*E[1]));
  }
  case Op::Compare:
  case Op::Not:
  case Op::And:
  case Op::Or:
    return valueOf(R.Facts, test(E));
  case Op::Select:
    return select(E);
  case Op::Allocate:
    return allocate(E);
  case Op::Delete:
    release(E);
    return {};
  case Op::Destroy:
    I.Lifetimes.destroy(evaluate(*E[0]), *E.Source, E);
    return {};
  case Op::Call:
    return I.Call.call(E);
  case Op::Launch:
    I.Call.launch(E);
    return {};
  case Op::Block:
    return I.Control.executeBlock(E);
  default:
    CUDA_TIDY_ASSERT(E.Is == Op::Unknown || E.Is == Op::Throw);
    return evaluateUnknown(E);
  }
}

Value Expressions::addressOf(const ir::Variable &Named) {
  if (!Named.isInFrame())
    return I.Things.addressOf(Named);
  CUDA_TIDY_ASSERT(Named.Index < I.Current->Addresses.size());
  if (const std::optional<Value> &Bound = I.Current->Addresses[Named.Index])
    return *Bound;
  // A jump has passed its definition.
  return Named.IsAlias ? Value::vague() : I.Things.newLocal(*Named.Of);
}

Value Expressions::begin(const Node &Definition) {
  const ir::Variable &Named = *Definition.variable();
  const Node *Initializer =
      Definition.Operands.empty() ? nullptr : Definition[0];
  Value Address = !Named.IsAlias ? I.Things.newLocal(*Named.Of, &Named)
                  : Initializer  ? evaluate(*Initializer)
                                 : Value::vague();
  I.Current->bind(Named, Address);
  if (Initializer && !Named.IsAlias && !R.Code.Effects.isInert(Definition))
    evaluate(*Initializer);
  return Address;
}

Value Expressions::access(const Node &E) {
  if (E.Is == Op::Clear || E.Is == Op::Havoc) {
    Value Address = evaluate(*E[0]);
    I.Traced.initialize(Address, *E.Of,
                        E.Is == Op::Clear ? Value() : Value::vague(), E);
    return Address;
  }
  const Node &Source = *E[1];
  Value From = evaluate(E.Is == Op::Copy ? *Source[0] : Source);
  Value To = evaluate(*E[0]);
  if (E.Is == Op::Copy)
    I.Traced.copy({To, E, Slot::of(E)}, {From, Source, Slot::of(Source)}, *E.Of,
                  E.has(ir::Initializes));
  else if (E.has(ir::Initializes))
    I.Traced.initialize(To, *E.Of, From, E);
  else
    I.Traced.store(To, Slot::of(E), From, E);
  return E.Is == Op::Copy || E.has(ir::YieldsAddress) ? To : From;
}

Value Expressions::update(const Node &Update) {
  const Value Operand = evaluate(*Update[1]);
  Value Address = evaluate(*Update[0]);
  const Slot What = Slot::of(Update);
  // Masks may set every bit of a word, one update after the other.
  const bool Accumulates = Update.operation() != Operation::And &&
                           Update.operation() != Operation::Or;
  Value Old =
      I.Traced.load(Address, What, Update)
          .taintedBy(Accumulates ? I.Traced.taintUnset(Address, What, Update)
                                 : Taints());
  Value New = I.Operate.update(Update, Old, Operand);
  const llvm::SaveAndRestore InPlace(I.Things.memory().IsUpdating, Accumulates);
  I.Traced.store(Address, What, New, Update);
  if (Update.has(ir::YieldsAddress))
    return Address;
  return Update.has(ir::YieldsOld) ? Old : New;
}

Value Expressions::select(const Node &Select) {
  const Condition Test = test(*Select[0]);
  std::optional<Value> Yes, No;
  I.Paths.branch(
      Test, {&Select}, [&] { Yes = evaluate(*Select[1]); },
      [&] { No = evaluate(*Select[2]); });
  if (!Yes || !No)
    return Yes ? *Yes : *No;
  R.Steps += *Yes == *No ? 0 : R.Threads;
  return choose(R.Facts, Test, *Yes, *No);
}

Value Expressions::allocate(const Node &Allocate) {
  const Value Count = Allocate[0] ? evaluate(*Allocate[0]) : Value::known(1);
  const std::optional<int64_t> Size = Allocate.Of->isPointer()
                                          ? Allocate.Of->Element->knownSize()
                                          : std::nullopt;
  Value Block = I.Things.allocate(
      Allocate, Size ? multiply(Count, Value::known(*Size)) : Value::vague());
  I.Current->bind(*Allocate.variable(), Block);
  // The program has no way to test the pointer before its constructor runs.
  if (Allocate[1])
    evaluate(*Allocate[1]);
  R.notePointer(PointerEvent::Allocated, Block.Region, Allocate);
  return Block;
}

void Expressions::release(const Node &Delete) {
  const Value Pointer = evaluate(*Delete[0]);
  const ir::Type &Of = *Delete.Source;
  if (!Of.isAggregate() || !Of.layout().NeedsDestruction)
    return;
  if (Delete.has(ir::IsArray) || Of.layout().IsPolymorphic)
    return I.Call.skipDestructors(Pointer, Delete);
  I.Paths.branch(
      I.Operate.compare(Delete, Predicate::NotEqual, Pointer, {},
                        *Delete[0]->Of),
      {&Delete}, [&] { I.Lifetimes.destroy(Pointer, Of, Delete); }, [] {});
}

Value Expressions::evaluateUnknown(const Node &Unknown) {
  for (const Node *Operand : Unknown.Operands)
    if (Operand)
      if (const Value Held = evaluate(*Operand); Held.Region)
        I.Things.escape(Held, true, Unknown);
  if (Unknown.has(ir::IsError))
    R.lackCode(Unknown.Loc);
  else
    R.Lost.approximation(Unknown, "this expression is not followed");
  return Value::vague();
}

} // namespace cudatidy::device
