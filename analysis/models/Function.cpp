#include "analysis/models/Function.h"

namespace cudatidy::models {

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
      {"pool memory", "cudaFree"},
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

bool isPageable(Family Of) {
  return Of == Family::Heap || Of == Family::New || Of == Family::NewArray;
}

bool isDeviceOnly(Family Of) {
  return Of == Family::Device || Of == Family::Collective;
}

bool isLinearDeviceMemory(Family Of) {
  return llvm::is_contained(
      {Family::Device, Family::Managed, Family::Pinned, Family::Pooled}, Of);
}

bool belongsToContext(Family Of) {
  return Of != Family::None && Of != Family::Custom && !isPageable(Of);
}

bool releases(Family Releaser, Family Resource) {
  return Releaser == Family::Custom || Resource == Family::Custom ||
         releaserOf(Releaser) == releaserOf(Resource);
}

} // namespace cudatidy::models
