#include "analysis/device/engine/Widths.h"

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

/// An unsigned number just below 2^32 stands for a negative one:
///   int left = threadIdx.x - 1;
static bool standsForNegative(int64_t Number) {
  return Number >= UINT32_MAX - (1 << 24) && Number <= UINT32_MAX;
}

static bool leaves(Term Exact, NumberType Type) {
  return Exact.isKnown() && !standsForNegative(Exact.Number) &&
         Exact.Number > (Type.IsSigned ? INT32_MAX : UINT32_MAX);
}

/// The last thread mostly has the largest numbers.
static Term lastOf(const Value &V) { return V.Terms.end()[-1]; }

/// Taints \p Wrapped in the threads where it falls short of \p Exact.
Value Widths::taintWrapped(const Node &At, Value Wrapped, const Value &Exact,
                           NumberType Type) {
  if (Type.Bits != 32 || Exact.IsVague)
    return Wrapped;
  const bool IsMeant = R.Given.For == Purpose::Extremes;
  if (!leaves(lastOf(Exact), Type) &&
      !(IsMeant && leaves(Exact.Terms[0], Type)))
    return Wrapped;
  if (!IsMeant && isPlainGlobalIndex(At)) {
    R.Lost.veto(At, "a thread's plain index in the grid wraps");
    return Value::vague();
  }
  const Taints Marks = R.Log.Deferred.add(
      {TaintSource::WrappedNumber, R.here(At), Exact}, R.Threads,
      [&](unsigned Thread) {
        return !Wrapped.Tainted[Thread] && leaves(Exact.Terms[Thread], Type);
      });
  return Value(IsMeant ? Exact : Wrapped).taintedBy(Marks);
}

Taints Widths::withoutWraps(const Taints &Marks) const {
  return zipWith(
      [&](Taint Mark) {
        return Mark && R.Log.Deferred.sourceOf(Mark).Is ==
                           TaintSource::WrappedNumber
                   ? 0
                   : Mark;
      },
      Marks);
}

void Widths::noteWide(const Node &At, const Value &Made) {
  const bool HasConstant = At[0]->constant() || At[1]->constant();
  // The type of `sizeof` tells nothing of what the author expects:
  //   bytes + row * width * sizeof(float)
  if (auto &All = R.Log.Widenings;
      HasConstant && !All.empty() &&
      llvm::is_contained(At.Operands, All.back().first))
    All.pop_back();
  if (!HasConstant && At.operation() == Operation::Multiply &&
      !R.Log.WideProduct && Made.Tainted == Taints() && !Made.IsVague &&
      lastOf(Made).isKnown() && lastOf(Made).Number > INT32_MAX)
    R.Log.WideProduct = &At;
}

Value Widths::operate(const Node &At, const Value &A, const Value &B,
                      NumberType Type) {
  const Operation Which = At.operation();
  Value Made = calculate(Which, A, B, Type);
  if (At.Is == ir::Op::Binary && At.has(ir::IsModelled))
    return Made;
  const bool IsMeant = R.Given.For == Purpose::Extremes;
  const bool Grows = Which == Operation::Add || Which == Operation::Multiply ||
                     Which == Operation::ShiftLeft;
  // A hash wraps on purpose, and is cut to size before it indexes anything:
  //   table[i * 2654435761u % size]
  if (!Grows && Which != Operation::Subtract &&
      !(IsMeant && (Which == Operation::Divide || Type.Bits == 64))) {
    Made.Tainted = withoutWraps(Made.Tainted);
    return Made;
  }
  if (Type.IsFloat || !R.Given.From)
    return Made;
  if (IsMeant && Type.Bits == 64)
    noteWide(At, Made);
  if (Type.Bits != 32)
    return Made;
  if (IsMeant && Made.Tainted != Taints()) {
    Value Meant = calculate(Which, A, B);
    // What wraps on the way to a difference that fits wraps back.
    if (Which == Operation::Subtract && Meant.isKnown() &&
        Meant.Terms == Made.Terms)
      Meant.Tainted = {};
    return Meant;
  }
  // An operand in the upper half of the unsigned ones mostly stands for a
  // negative one, or is a hash's.
  auto IsOdd = [&](const Value &V, const Node &From) {
    const int64_t Number = lastOf(V).Number;
    return IsMeant && !From.constant() ? standsForNegative(Number)
                                       : Number >> 31 != 0;
  };
  if (!Grows || !A.isKnown() || !B.isKnown() || IsOdd(A, *At[0]) ||
      IsOdd(B, *At[1]) ||
      (!IsMeant && symbolic::compute(Which, lastOf(A).Number, lastOf(B).Number,
                                     {}) == lastOf(Made).Number))
    return Made;
  return taintWrapped(At, std::move(Made), calculate(Which, A, B), Type);
}

Value Widths::convert(const Node &Convert, const Value &From) {
  const NumberType Source = Convert.Source->number(), To = Convert.Of->number();
  Value Made = device::convert(From, Source, To);
  if (To.Bits < 64)
    R.charge(Made);
  if (R.Given.For != Purpose::Extremes || From.Tainted == Taints())
    return taintWrapped(*Convert[0], std::move(Made), From, To);
  if (To.Bits == 64 && Source.Bits == 32)
    R.Log.Widenings.emplace_back(&Convert, From.Tainted);
  // A signed number that wraps once is right again as an unsigned one.
  if (To.Bits < 32 ||
      (To.Bits == 32 && !To.IsSigned && Source.IsSigned && From.isKnown() &&
       llvm::isUInt<32>(lastOf(From).Number) &&
       lastOf(From).Number > INT32_MAX)) {
    Made.Tainted = withoutWraps(Made.Tainted);
    return Made;
  }
  return From;
}

void Widths::noteReach(const Node &At, const Value &Address, const Value &Index,
                       int64_t Stride) {
  if (R.Given.For == Purpose::Extremes && !Address.isLocal() &&
      R.Log.Regions[Address.Region].In == Space::Global && R.isTracing())
    R.Log.Reaches.push_back(
        {&At, Address, Index, Stride, R.Now.Running, R.block()});
}

} // namespace cudatidy::device
