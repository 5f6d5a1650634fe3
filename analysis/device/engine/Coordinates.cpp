#include "analysis/device/engine/Coordinates.h"

namespace cudatidy::device {

using models::DeviceOp;

Coordinates::Coordinates(Run &R) : R(R) {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    ThreadIndex[Axis] =
        Value::of(Lanes<Term>::generate(R.Threads, [&](unsigned Thread) {
          return Term::known(R.Log.indexOf(Thread)[Axis]);
        }));
}

/// An unknown of which each lane of a probe has its own.
Value Coordinates::ownUnknown(uint64_t Name) const {
  return Value::of(Lanes<Term>::generate(
      R.Threads, [&](unsigned Lane) { return Term::symbol(mix(Name, Lane)); }));
}

Value Coordinates::along(DeviceOp Of, unsigned Axis) {
  CUDA_TIDY_ASSERT(Axis < 3);
  const RunSetup &Given = R.Given;
  const uint64_t Symbol = mix(unsigned(Of), Axis);
  if (Given.isProbe())
    return Of == DeviceOp::ThreadIndex || Of == DeviceOp::BlockIndex
               ? ownUnknown(Symbol)
               : Value::symbol(Symbol);
  if (Of == DeviceOp::ThreadIndex)
    return ThreadIndex[Axis];
  if (Of == DeviceOp::BlockSize)
    return Value::known(Given.Block[Axis]);
  const std::optional<Triple> &Index = R.Log.Blocks.back();
  if (Of == DeviceOp::BlockIndex && Index)
    return Value::known((*Index)[Axis]);
  if (Of == DeviceOp::GridSize && Given.IsLastBlock)
    return Value::known((*Index)[Axis] + 1);
  if (Of == DeviceOp::GridSize && Given.From)
    if (const auto Size = Given.extent(Given.From->Grid[Axis]))
      return Value::known(*Size);
  // An index is not negative, and a grid has room for the block that runs.
  const int64_t Least = Index ? (*Index)[Axis] + 1 : Of == DeviceOp::GridSize;
  if (R.Log.Blocks.size() == 1)
    R.Facts.assume(negate(R.Facts.test(Symbol, Least - 1, Logic::OnCount)));
  return Value::symbol(Symbol);
}

Value Coordinates::threadRank() const {
  return R.Given.isProbe()
             ? ownUnknown(mix(unsigned(DeviceOp::GroupRank), 0))
             : Value::of(Lanes<Term>::generate(R.Threads, [&](unsigned Thread) {
                 return Term::known(R.Log.rankOf(Thread));
               }));
}

Value Coordinates::productOf(DeviceOp Size) {
  Value Product = Value::known(1);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Product = multiply(Product, along(Size, Axis));
  return Product;
}

Value Coordinates::threadCount() { return productOf(DeviceOp::BlockSize); }
Value Coordinates::blockCount() { return productOf(DeviceOp::GridSize); }

Value Coordinates::blockRank() {
  Value Rank;
  for (const unsigned Axis : {2, 1, 0}) {
    Rank = multiply(Rank, along(DeviceOp::GridSize, Axis));
    Rank = add(Rank, along(DeviceOp::BlockIndex, Axis));
  }
  return Rank;
}

} // namespace cudatidy::device
