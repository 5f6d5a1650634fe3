#include "analysis/device/plan/OpenLaunches.h"
#include "analysis/device/engine/Types.h"
#include "analysis/device/plan/Shapes.h"

namespace cudatidy::device {

static Formula addInput(InputSpace &Space, std::string Name, int64_t Most) {
  if (Space.Inputs.size() == symbolic::Formulas::MostInputs)
    return 0;
  Space.Inputs.push_back({std::move(Name), {1, Most}, true});
  return Space.Code.input(Space.Inputs.size() - 1);
}

static LaunchValue openValue(const ir::Entity &Named, InputSpace &Space) {
  const ir::Type &Of = *Named.Of;
  LaunchValue Made;
  if (isCount(Of) && Of.Bits >= 32)
    Made.Integer.Of = addInput(Space, Named.Name.str(),
                               Of.Bits == 32 ? INT32_MAX : INT64_MAX);
  if (Of.Is == ir::Type::Record && Of.layout().IsUserCode &&
      !Of.layout().IsUnion)
    for (const ir::Field *Part : Of.layout().Fields)
      Made.Members.emplace_back(Part, openValue(*Part, Space));
  return Made;
}

std::vector<Launch> openLaunches(const ir::Function &Kernel,
                                 const Features &Uses) {
  const std::vector<Triple> Shapes = likelyShapes(Kernel, Uses, nullptr);
  if (Shapes.empty() || !llvm::is_contained(Uses.BlockAxes, true))
    return {};
  const auto Space = std::make_shared<InputSpace>();
  Launch ByBlock{&Kernel};
  ByBlock.Space = Space;
  for (const ir::Variable *Parameter : Kernel.Parameters)
    ByBlock.Arguments.push_back(openValue(*Parameter, *Space));
  // With no length, nothing shows for which grids the kernel is meant.
  if (Space->Inputs.empty())
    return {};
  Launch ByThread = ByBlock;
  symbolic::Formulas &Code = Space->Code;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const int64_t Threads = Shapes.front()[Axis];
    ByBlock.Block[Axis] = ByThread.Block[Axis] = {Threads};
    ByBlock.Grid[Axis] = ByThread.Grid[Axis] = {1};
    if (!Uses.BlockAxes[Axis])
      continue;
    const Formula Items = addInput(*Space, "", INT64_MAX);
    const Formula Most = Code.constant(models::MaxGrid[Axis]);
    ByBlock.Grid[Axis] = {std::nullopt,
                          Code.apply(symbolic::Operator::Minimum, Items, Most)};
    ByThread.Grid[Axis] = {
        std::nullopt,
        Code.apply(symbolic::Operator::Divide, Items, Code.constant(Threads))};
  }
  return {std::move(ByBlock), std::move(ByThread)};
}

} // namespace cudatidy::device
