#include "analysis/device/engine/Operators.h"

namespace cudatidy::device {

using ir::Node;
using ir::Op;
using models::DeviceOp;

static const Node &withoutSignChanges(const Node &Number) {
  const Node *Inner = &Number;
  while (Inner->Is == Op::Convert && Inner->Of->Bits == Inner->Source->Bits)
    Inner = (*Inner)[0];
  return *Inner;
}

static bool isCoordinate(const Node &Number, DeviceOp Of) {
  const Node &Inner = withoutSignChanges(Number);
  return Inner.Is == Op::Coordinate && Inner.coordinate() == Of;
}

/// Nearly every kernel begins like this, so that it wraps on the largest grids
/// is no news:
///   int i = blockIdx.x * blockDim.x + threadIdx.x;
static bool isPlainGlobalIndex(const Node &Number) {
  const Node &Inner = withoutSignChanges(Number);
  if (Inner.Is != Op::Binary)
    return false;
  const Node *Left = Inner[0], *Right = Inner[1];
  for (int Turn = 0; Turn < 2; ++Turn, std::swap(Left, Right)) {
    if (Inner.operation() == Operation::Multiply &&
        isCoordinate(*Left, DeviceOp::BlockIndex) &&
        isCoordinate(*Right, DeviceOp::BlockSize))
      return true;
    if (Inner.operation() == Operation::Add &&
        isCoordinate(*Left, DeviceOp::ThreadIndex))
      return isPlainGlobalIndex(*Right);
  }
  return false;
}

/// Taints \p Wrapped in the threads where it falls short of \p Exact.
Value Operators::taintWrapped(const Node &At, Value Wrapped, const Value &Exact,
                              NumberType Type) {
  // An unsigned number just below 2^32 stands for a negative one:
  //   int left = threadIdx.x - 1;
  constexpr int64_t SmallNegative = UINT32_MAX - (1 << 24);
  auto Wraps = [&](unsigned Thread) {
    const int64_t Number = Exact.Terms[Thread].Number;
    return Number > (Type.IsSigned ? INT32_MAX : UINT32_MAX) &&
           (Number < SmallNegative || Number > UINT32_MAX);
  };
  if (Type.Bits != 32 || Type.IsFloat || !Exact.isKnown() ||
      !Wraps(R.Threads - 1))
    return Wrapped;
  if (isPlainGlobalIndex(At)) {
    R.Lost.veto(At, "a thread's plain index in the grid wraps");
    return Value::vague();
  }
  return std::move(Wrapped).taintedBy(R.Log.Deferred.add(
      {TaintSource::WrappedNumber, R.here(At), Exact}, R.Threads, Wraps));
}

Taints Operators::withoutWraps(const Taints &Marks) const {
  return zipWith(
      [&](Taint Mark) {
        return Mark && R.Log.Deferred.sourceOf(Mark).Is ==
                           TaintSource::WrappedNumber
                   ? 0
                   : Mark;
      },
      Marks);
}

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
  const NumberType Type = In.number();
  Value Made = calculate(Which, A, B, Type);
  if (Which == Operation::Subtract)
    return Made;
  if (Which != Operation::Add && Which != Operation::Multiply &&
      Which != Operation::ShiftLeft) {
    // A hash wraps on purpose, and is cut to size before it indexes anything:
    //   table[i * 2654435761u % size]
    Made.Tainted = withoutWraps(Made.Tainted);
    return Made;
  }
  // The last thread mostly has the largest numbers. An operand in the upper
  // half of the unsigned ones mostly stands for a negative one.
  auto Last = [](const Value &V) { return V.Terms.end()[-1]; };
  if (Type.Bits != 32 || Type.IsFloat || !R.Given.From || !A.isKnown() ||
      !B.isKnown() || Last(A).Number >> 31 || Last(B).Number >> 31 ||
      symbolic::compute(Which, Last(A).Number, Last(B).Number, {}) ==
          Last(Made).Number)
    return Made;
  return taintWrapped(At, std::move(Made), calculate(Which, A, B), Type);
}

Value Operators::binary(const Node &Binary, const Value &A, const Value &B) {
  return operate(Binary, A, B, *Binary.Of);
}

Value Operators::update(const Node &Update, const Value &Old,
                        const Value &Operand) {
  const ir::Type &Of = *Update.Of;
  if (Of.isPointer()) {
    const int64_t Stride = Of.Element->size();
    return addScaled(Old, Operand,
                     Update.operation() == Operation::Add ? Stride : -Stride);
  }
  const NumberType Narrow = Of.number(), Wide = Update.Source->number();
  return device::convert(operate(Update, device::convert(Old, Narrow, Wide),
                                 Operand, *Update.Source),
                         Wide, Narrow);
}

Value Operators::convert(const Node &Convert, const Value &From) {
  const ir::Type &Source = *Convert.Source, &Target = *Convert.Of;
  if (Source.isPointer() && Target.isInteger()) {
    // Most such numbers only go into a test of the alignment, so what a buffer
    // holds stays known.
    Things.escape(From, From.isLocal(), Convert);
    if (!From.isLocal())
      R.notePointer(PointerEvent::Escape, From.Region, Convert);
    return device::convert(numberOf(From), {}, Target.number());
  }
  if (Target.isPointer() && Source.isInteger())
    return From.isKnown() ? From : Value::vague();
  if (!Source.isArithmetic() || !Target.isArithmetic())
    return From;
  const NumberType To = Target.number();
  Value Converted = device::convert(From, Source.number(), To);
  if (To.Bits < 64 || To.IsFloat)
    R.charge(Converted);
  return Source.Is == ir::Type::Float
             ? Converted
             : taintWrapped(*Convert[0], std::move(Converted), From, To);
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
  if (!R.IsRoundDoubtful || !Leaves(Last) ||
      R.Log.Regions[Row.Region].Bytes == Offset.Source->size())
    return;
  R.Lost.veto(Offset, "the loop is taken to end before this index leaves its "
                      "row");
  Guard Previous = Always;
  for (unsigned Thread = 0; Thread <= Last; ++Thread)
    if (Leaves(Thread) && R.Now.Running[Thread] != Previous)
      R.Facts.assume(negate(Previous = R.Now.Running[Thread]));
}

Value Operators::offset(const Node &Offset, const Value &Pointer,
                        const Value &Index) {
  if (Pointer.Region > 0 && Offset.Source && Offset.Source->Length)
    watchRow(Offset, Pointer, Index);
  return addScaled(Pointer, Index, Offset.Number);
}

Condition Operators::compare(const Node &At, Predicate Which, const Value &A,
                             const Value &B, const ir::Type &Of) {
  R.Steps += std::max(A.Terms.width(), B.Terms.width());
  if (comparesRoundedCount(A, B))
    R.Lost.approximation(At, "a count that is rounded with a remainder may or "
                             "may not split the block");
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
