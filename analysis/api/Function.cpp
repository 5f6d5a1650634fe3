#include "analysis/api/Function.h"

namespace cudatidy::api {

namespace {
struct FamilyWords {
  llvm::StringLiteral Noun, Releaser;
};
} // namespace

static const FamilyWords &wordsFor(Family Of) {
  static constexpr FamilyWords Words[] = {
      {"memory", ""},
      {"memory", "free"},
      {"memory", "delete"},
      {"memory", "delete[]"},
      {"device memory", "cudaFree"},
      {"managed memory", "cudaFree"},
      {"pinned memory", "cudaFreeHost"},
      {"CUDA array", "cudaFreeArray"},
      {"mipmapped array", "cudaFreeMipmappedArray"},
      {"device memory", "ncclMemFree"},
      {"device memory", "cufftXtFree"},
      {"memory", ""},
      {"handle", ""}};
  return Words[static_cast<int>(Of)];
}

llvm::StringRef releaserOf(Family Of) { return wordsFor(Of).Releaser; }

llvm::StringRef nounFor(Family Of) { return wordsFor(Of).Noun; }

bool releases(Family Releaser, Family Resource) {
  return Releaser == Family::Custom || Resource == Family::Custom ||
         releaserOf(Releaser) == releaserOf(Resource);
}

} // namespace cudatidy::api
