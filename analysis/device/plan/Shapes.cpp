// Takes shapes from launch bounds, from shared arrays and from common practice.

#include "analysis/device/plan/Shapes.h"

namespace cudatidy::device {

/// A template often takes the number of threads.
static SmallVector<unsigned> threadCountsNamedBy(const ir::Function &Function) {
  SmallVector<unsigned> Counts;
  for (const int64_t Number : Function.description().TemplateNumbers)
    if (Number > 0 && Number % WarpSize == 0 && Number <= MaxThreadsPerBlock)
      Counts.push_back(Number);
  return Counts;
}

// The host often chooses the block in one place and the instance in another, by
// tests that are not seen to agree:
//   int threads = n < 128 ? 64 : 256;
//   if (n >= 128) reduce<256><<<1, threads>>>(); else ...
// Or it chooses by the device, as the kernel does by its architecture.
bool mayBeMeantForAnother(const Launch &From) {
  if (!From.Kernel->body()->IsWhole)
    return true;
  const SmallVector<unsigned> Counts = threadCountsNamedBy(*From.Kernel);
  return From.Block[0].Exact && !Counts.empty() && From.Block[1].Exact == 1 &&
         !llvm::is_contained(Counts, *From.Block[0].Exact);
}

/// An array often has one element for each thread, the last index along x.
static void addShapesOf(const ir::Variable *Array, unsigned Axes,
                        std::vector<Triple> &Shapes) {
  SmallVector<unsigned> Lengths;
  for (const ir::Type *Level = Array->Of;
       Level->Is == ir::Type::Array && Level->Length; Level = Level->Element)
    Lengths.push_back(std::min<uint64_t>(*Level->Length, UINT16_MAX));
  if (Axes == 1) {
    for (const unsigned Length : Lengths)
      if (Length % WarpSize == 0 && Length > WarpSize)
        Shapes.push_back({Length, 1, 1});
  } else if (Axes == 2 && Lengths.size() >= 2) {
    // One spare column keeps the banks apart.
    Shapes.push_back({Lengths.back() & ~1U, Lengths.end()[-2], 1});
  }
}

/// How many dimensions the block has. Code for any shape may be launched with
/// one that is flat, and then has all its threads along x:
///   int t = threadIdx.x + threadIdx.y * blockDim.x;    // <<<blocks,
///   threads>>>
static unsigned axesOf(const Features &Uses, const Launch *From) {
  for (const unsigned Axis : {2, 1}) {
    if (Uses.ThreadAxes[Axis] && (!From || From->Block[Axis].Exact != 1))
      return Axis + 1;
  }
  return 1;
}

std::vector<Triple> likelyShapes(const ir::Function &Function,
                                 const Features &Uses, const Launch *From) {
  static const std::vector<Triple> Common[] = {
      {{256, 1, 1}, {64, 1, 1}, {128, 1, 1}, {1024, 1, 1}, {32, 1, 1}},
      {{16, 16, 1}, {32, 4, 1}, {8, 8, 1}, {32, 2, 1}, {32, 32, 1}, {4, 4, 1}},
      {{8, 8, 4}, {32, 2, 2}, {4, 4, 4}, {16, 8, 8}, {2, 2, 2}}};
  const unsigned Axes = axesOf(Uses, From);
  const std::optional<unsigned> Bound = Function.description().LaunchBound;
  std::vector<Triple> Shapes;
  if (Bound && Axes < 3)
    Shapes.push_back(Axes == 1 ? Triple{*Bound, 1, 1}
                               : Triple{WarpSize, *Bound / WarpSize, 1});
  if (Axes == 1)
    for (const unsigned Threads : threadCountsNamedBy(Function))
      Shapes.push_back({Threads, 1, 1});
  for (const ir::Variable *Array : Uses.SharedVariables)
    addShapesOf(Array, Axes, Shapes);
  llvm::append_range(Shapes, Common[Axes - 1]);
  // One warp or four often feed the others.
  if (Axes == 1 && Uses.Signal)
    llvm::append_values(Shapes, Triple{384, 1, 1}, Triple{160, 1, 1},
                        Triple{288, 1, 1});

  std::vector<Triple> Kept;
  for (Triple Shape : Shapes) {
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      if (const auto Given = From ? From->Block[Axis].Exact : std::nullopt)
        Shape[Axis] = std::clamp<int64_t>(*Given, 0, MaxThreadsPerBlock + 1);
      else if (Axes > 1 && !Uses.ThreadAxes[Axis])
        Shape[Axis] = 1;
    }
    if (threadsIn(Shape) > 0 &&
        threadsIn(Shape) <= Bound.value_or(MaxThreadsPerBlock) &&
        !llvm::is_contained(Kept, Shape))
      Kept.push_back(Shape);
  }
  // Any shape suits threads that do not cooperate, and a small one is quick.
  if (!Uses.Barrier && !Uses.Signal && Uses.SharedVariables.empty())
    llvm::sort(Kept, [](Triple A, Triple B) {
      auto Rank = [](Triple T) {
        return std::tuple(threadsIn(T) <= WarpSize, threadsIn(T), T);
      };
      return Rank(A) < Rank(B);
    });
  return Kept;
}

} // namespace cudatidy::device
