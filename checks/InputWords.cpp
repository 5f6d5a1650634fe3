#include "checks/InputWords.h"

namespace cudatidy {

std::string conditionOf(const InputWitness &Input) {
  constexpr size_t MostNamed = 4;
  if (Input.Values.empty())
    return " for some size that is set at run time";
  const size_t Named = std::min(Input.Values.size(), MostNamed);
  std::string Text;
  for (const auto &[Index, Each] :
       llvm::enumerate(ArrayRef(Input.Values).take_front(Named)))
    Text += formatv("{0} {1} is {2}",
                    Index == 0           ? " if"
                    : Index + 1 == Named ? " and"
                                         : ",",
                    Each.first, Each.second);
  if (Named < Input.Values.size())
    Text += formatv(" (with {0} more)", Input.Values.size() - Named);
  return Text;
}

static StringRef reasonFor(Intent Why) {
  switch (Why) {
  case Intent::Unstated:
    return "nothing here rules that input out";
  case Intent::RoundedGrid:
    return "the launch is rounded up, so such a length is expected";
  case Intent::GuardedLength:
    return "the kernel tests its threads against the length, so one that ends "
           "within a block is expected";
  case Intent::TestedMultiple:
    return "that length passes the test of divisibility before this launch";
  case Intent::StatedBound:
    return "that input is within the bounds that are tested before this launch";
  case Intent::ComputedSize:
    return "the launch sizes its shared memory for any such number";
  case Intent::ClampedShape:
    return "the block stops growing with that size, so a large one is expected";
  case Intent::ProductOfSizes:
    return "nothing limits the product of these sizes";
  case Intent::OthersSkipEmpty:
    return "most launches of this file are skipped when empty, as this one is";
  case Intent::OthersAreWide:
    return "other kernels of this file compute such an index in 64 bits, as "
           "here";
  case Intent::WideLength:
    return "the length has 64 bits, so it may be that large";
  case Intent::WideResult:
    return "it is widened to 64 bits here, which is too late";
  case Intent::WideSibling:
    return "this product is computed in 64 bits, so such sizes are expected";
  case Intent::ResultFits:
    return "the number that comes of it is far smaller, so no buffer need be "
           "large for that";
  case Intent::WideBuffer:
    break;
  }
  return "the buffer's size is computed in 64 bits, so it may be that large";
}

void noteIntent(Finding &Made, const InputWitness &Input,
                SourceLocation Launch) {
  Made.note(Input.Shown ? Input.Shown->Loc : Launch, reasonFor(Input.Why));
}

} // namespace cudatidy
