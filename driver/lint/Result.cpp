// Merges results into one with a stable order.

#include "driver/lint/Result.h"

namespace cudatidy::lint {

const Source *Result::sourceOf(llvm::StringRef File) const {
  const auto Found = llvm::find_if(
      Sources, [&](const Source &Each) { return Each.File == File; });
  return Found == Sources.end() ? nullptr : &*Found;
}

void Result::append(const Result &Other) {
  llvm::append_range(Findings, Other.Findings);
  llvm::append_range(Failures, Other.Failures);
  llvm::append_range(GivenUpOn, Other.GivenUpOn);
  llvm::append_range(Sources, Other.Sources);
  llvm::append_range(Functions, Other.Functions);
  IsLinked |= Other.IsLinked;
}

/// A file counts as shown if any parse showed it.
static void join(Source &Kept, const Source &Other) {
  const bool IsFiltered = Kept.IsFiltered && Other.IsFiltered;
  if (Other.Guard.empty())
    Kept = Other;
  Kept.IsFiltered = IsFiltered;
}

static void keepWorse(Finding &Kept, const Finding &Other) {
  if (Kept.More.Level < Other.More.Level)
    Kept = Other;
}

void Result::normalize() {
  unite(Functions);
  keepOneOfEach(
      Findings,
      [](const Finding &F) {
        return std::tie(F.Warning.At.File, F.Warning.At.Offset, F.Check);
      },
      keepWorse);
  keepOneOfEach(Failures, [](const Failure &F) { return std::tie(F.Unit); });
  keepOneOfEach(GivenUpOn, [](const GivenUp &G) {
    return std::tie(G.At.File, G.At.Offset);
  });
  keepOneOfEach(
      Sources, [](const Source &S) { return std::tie(S.File, S.Hash); }, join);
}

} // namespace cudatidy::lint
