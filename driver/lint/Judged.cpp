// Unites and counts the judgements of functions.

#include "driver/lint/Judged.h"
#include "driver/lint/Result.h"

namespace cudatidy::lint {

static void join(Judged &Kept, const Judged &Other) {
  if (Kept.IsTemplate != Other.IsTemplate) {
    if (Kept.IsTemplate)
      Kept = Other;
    return;
  }
  Kept.IsGivenUp &= Other.IsGivenUp;
  llvm::append_range(Kept.Gaps, Other.Gaps);
}

void unite(std::vector<Judged> &All) {
  keepOneOfEach(
      All,
      [](const Judged &J) {
        return std::tie(J.File, J.Line, J.Function, J.IsKernel);
      },
      join);
  for (Judged &Each : All)
    keepOneOfEach(Each.Gaps, [](const Gap &G) {
      return std::tie(G.File, G.Line, G.Reason);
    });
}

Extents extentsOf(const std::vector<Judged> &All, bool OfKernels) {
  Extents Out;
  for (const Judged &Each : All) {
    if (Each.IsKernel != OfKernels)
      continue;
    if (Each.IsGivenUp)
      ++Out.NotAtAll;
    else
      ++(Each.Gaps.empty() ? Out.InFull : Out.InPart);
  }
  return Out;
}

} // namespace cudatidy::lint
