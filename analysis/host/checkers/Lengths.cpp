#include "analysis/host/checkers/Lengths.h"
#include "analysis/host/checkers/Choices.h"

namespace cudatidy::host {

void findLengths(const LaunchCall &Call, ArrayRef<Value> Sizes,
                 SpaceBuilder &Builder, Launch &Made) {
  const Assumptions &Known = Builder.known();
  const Formulas &Code = Builder.space().Code;
  for (const LaunchNumber &Axis : Made.Block)
    Made.BlockAxes |= Code.isInput(Axis.Of) ? Code.inputsOf(Axis.Of) : 0;
  InputSet Passed = 0, PassedPlainly = 0;
  Made.forEachValue([&](const LaunchValue &Given) {
    if (Given.IsElement)
      return;
    const Formula Number = Given.Integer.Of;
    Passed |= Code.inputsOf(Number) | Code.inputsOf(Given.Offset.Of);
    PassedPlainly |= Code.isInput(Number) ? Code.inputsOf(Number) : 0;
  });
  const InputSet InSizes = Builder.inputsOf(Sizes);
  const InputSet InGrid = Builder.inputsOf(Call.Grid) & ~Made.BlockAxes;
  Made.Lengths = (InGrid | Builder.inputsOf(Call.Block) | (Passed & InSizes)) &
                 ~Made.BlockAxes;
  // What a size is divided by is no length. If the kernel is not told of it, it
  // has its own copy of that number, such as the width of a warp.
  forEachLive(Sizes, Known, [&](Value Part) {
    if (Part->is(Operator::Divide))
      Made.Lengths &= ~Builder.inputsOf((*Part)[1]) | PassedPlainly;
  });
  forEachLive(Call.Grid, Known, [&](Value Part) {
    if (const auto Division = asRoundedUp(Part))
      Made.RoundedUp |= Builder.inputsOf(Division->first) & Made.Lengths;
  });

  // A block size that only a `switch` tells may follow from the length.
  const bool IsGridLoose =
      InGrid & ~InSizes || llvm::any_of(Call.Block, [&](Value Axis) {
        return Axis && !Known.resolve(Axis)->integer() && Known.number(Axis);
      });
  for (LaunchBuffer &Buffer : Made.Buffers)
    Buffer.IsTiedToGrid = !(Made.Lengths | Made.BlockAxes) ||
                          (!IsGridLoose && !Buffer.Bytes.Exact);
}

} // namespace cudatidy::host
