#include "analysis/device/engine/Operators.h"

namespace cudatidy::device {

using ir::Node;

Value Operators::operate(const Node &At, const Value &A, const Value &B,
                         const ir::Type &In) {
  const Operation Which = At.operation();
  // A template as written lacks the conversions between its operands.
  if (At.has(ir::IsDependent) || In.Is == ir::Type::Unknown) {
    if (A.Region || B.Region)
      return Value::vague(A.Region);
    if (At[0]->Of->Is == ir::Type::Float || At[1]->Of->Is == ir::Type::Float)
      return opaque(unsigned(Which), {A, B});
  }
  Value Made = Width.operate(At, A, B, In.number());
  if (const std::optional<int64_t> Bound =
          A.isKnown() ? A.constant() : B.constant();
      Bound && In.isInteger()) {
    if (Which == Operation::Minimum || Which == Operation::Maximum)
      confine(R.Facts, Made, Which, *Bound);
    else if (Which == Operation::Remainder && B.isKnown() && *Bound > 0)
      confine(R.Facts, Made, Operation::Minimum, *Bound - 1);
  }
  return Made;
}

Value Operators::binary(const Node &Binary, const Value &A, const Value &B) {
  return operate(Binary, A, B, *Binary.Of);
}

Value Operators::update(const Node &Update, const Value &Old,
                        const Value &Operand) {
  const ir::Type &Of = *Update.Of;
  if (Of.isPointer()) {
    const int64_t Stride = Of.Element->size();
    Value Moved = addScaled(
        Old, Operand, Update.operation() == Operation::Add ? Stride : -Stride);
    Width.noteReach(Update, Moved, Operand, Stride);
    return Moved;
  }
  const NumberType Narrow = Of.number(), Wide = Update.Source->number();
  if (Narrow.Bits == Wide.Bits && R.Given.For == Purpose::Extremes &&
      !Wide.IsFloat)
    return operate(Update, Old, Operand, Of);
  return device::convert(operate(Update, device::convert(Old, Narrow, Wide),
                                 Operand, *Update.Source),
                         Wide, Narrow);
}

Value Operators::convert(const Node &Convert, const Value &From) {
  const ir::Type &Source = *Convert.Source, &Target = *Convert.Of;
  if (Source.isPointer() && Target.isInteger()) {
    if (const Value Address = Things.window().genericAddressOf(From);
        !Address.IsVague)
      return device::convert(Address, {}, Target.number());
    // Most such numbers only go into a test of the alignment, so what a buffer
    // holds stays known.
    Things.escape(From, From.isLocal(), Convert);
    if (!From.isLocal())
      R.notePointer(PointerEvent::Escape, From.Region, Convert);
    return device::convert(numberOf(From), {}, Target.number());
  }
  if (Target.isPointer() && Source.isInteger()) {
    Value Pointer = Things.window().pointerAtGeneric(From);
    return !Pointer.Region && From.isKnown() ? From : Pointer;
  }
  if (!Source.isArithmetic() || !Target.isArithmetic())
    return From;
  if (Source.isInteger() && Target.isInteger())
    return Width.convert(Convert, From);
  Value Converted = device::convert(From, Source.number(), Target.number());
  R.charge(Converted);
  return Converted;
}

/// Learns from an index that leaves an array but may stay in the object.
void Operators::watchRow(const Node &Offset, const Value &Row,
                         const Value &Index) {
  const int64_t Length = *Offset.Source->Length;
  auto Leaves = [&](unsigned Thread) {
    const Term Own = Index.Terms[Thread];
    return !Index.IsVague && Own.isKnown() && Own.Number >= Length &&
           R.Now.Running[Thread] != Never;
  };
  const unsigned Last = R.Threads - 1;
  R.Log.OverrunsRow |=
      R.Given.IsBlockGuessed && !Index.isUniform() && Leaves(Last);
  // A loop's unknown bound is taken to keep an index within its row, so there
  // is no second round here in which a thread meets its neighbour:
  //   __shared__ int own[256][1];
  //   for (int j = 0; j < count; ++j) own[threadIdx.x][j] += 1;
  // So is a test of unknowns that tells those threads from the others, if they
  // would be off by more than one:
  //   __shared__ float terms[4][9];
  //   if (lane < count) terms[warp][lane] = 0;
  if (!Leaves(Last) || R.Log.Regions[Row.Region].Bytes == Offset.Source->size())
    return;
  const Guard When = R.Now.Running[Last];
  const bool IsToldApart =
      Index.Terms[Last].Number > Length && !isDecided(When) &&
      llvm::none_of(llvm::seq(Last), [&](unsigned Thread) {
        return R.Now.Running[Thread] == (Leaves(Thread) ? Always : When);
      });
  if (!R.IsRoundDoubtful && !IsToldApart)
    return;
  R.Lost.veto(Offset, "a test of unknowns is taken to keep this index within "
                      "its row");
  Guard Previous = Always;
  for (unsigned Thread = 0; Thread <= Last; ++Thread)
    if (Leaves(Thread) && R.Now.Running[Thread] != Previous)
      R.Facts.assume(negate(Previous = R.Now.Running[Thread]));
}

Value Operators::offset(const Node &Offset, const Value &Pointer,
                        const Value &Index) {
  if (Pointer.Region > 0 && Offset.Source && Offset.Source->Length)
    watchRow(Offset, Pointer, Index);
  Value Moved = addScaled(Pointer, Index, Offset.Number);
  Width.noteReach(Offset, Moved, Index, Offset.Number);
  return Moved;
}

Condition Operators::compare(const Node &At, Predicate Which, const Value &A,
                             const Value &B, const ir::Type &Of) {
  R.Steps += std::max(A.Terms.width(), B.Terms.width());
  R.VaryingTests += !A.isUniform() || !B.isUniform();
  if (comparesRoundedCount(A, B))
    R.Lost.approximation(At, "a count that is rounded with a remainder may or "
                             "may not split the block");
  // A footprint's unknowns are round only so that they divide exactly. A test
  // of them must still tell each thread from the next.
  if (R.Given.For == Purpose::Footprint && A.Region == B.Region &&
      std::max(A.Multiple, B.Multiple) > 1) {
    Value Left = A, Right = B;
    Left.Multiple = std::min(Left.Multiple, 1U);
    Right.Multiple = std::min(Right.Multiple, 1U);
    return device::compare(R.Facts, Which, Left, Right,
                           A.Region ? NumberType{} : Of.number());
  }
  if (A.Region == B.Region)
    return device::compare(R.Facts, Which, A, B,
                           A.Region ? NumberType{} : Of.number());
  if (A.Region && B.Region)
    return {R.Facts.vague()};
  return A.Region ? compareWithNumber(At, Which, A, B)
                  : compareWithNumber(At, Which, B, A);
}

Condition Operators::compareWithNumber(const Node &At, Predicate Which,
                                       const Value &Pointer,
                                       const Value &Number) {
  const RegionId Id = Pointer.Region;
  const bool IsOnHeap = Id > 0 && R.Log.Regions[Id].In == Space::Heap;
  if (IsOnHeap)
    R.notePointer(PointerEvent::NullTest, Id, At);
  if (!symbolic::isEquality(Which) || !Number.isKnown())
    return {R.Facts.vague()};
  const bool IsObject =
      Id < 0 || (R.Log.Regions[Id].Alignment != 0 && !IsOnHeap);
  if (IsObject)
    return {Which == Predicate::NotEqual ? Always : Never};
  // An offset does not make a pointer null, but each thread may hold its own.
  return device::compare(
      R.Facts, Which,
      numberOf(Things.isForVaryingPointers(Id) ? Pointer : Value::startOf(Id)),
      {}, {});
}

Value Operators::numberOf(const Value &Pointer) const {
  if (Pointer.Region == 0)
    return Pointer;
  if (Pointer.isLocal())
    return Value::vague();
  const unsigned Alignment = R.Log.Regions[Pointer.Region].Alignment;
  return addScaled(Value(Pointer).pointingInto(0),
                   Value::symbol(mix(Pointer.Region, ~0ULL)),
                   std::max(Alignment, 1U));
}

} // namespace cudatidy::device
