// Measures how near two names are.

#include "driver/Suggestions.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace cudatidy::driver {

std::string suggestion(StringRef Given, ArrayRef<StringRef> Known,
                       StringRef Otherwise) {
  // All checks start alike, so that part says nothing of nearness.
  auto Stem = [](StringRef Name) {
    Name.consume_front("cuda-");
    return Name;
  };
  Given = Stem(Given);
  constexpr size_t ShortestPart = 4;
  const unsigned Farthest = std::clamp<size_t>(Given.size() / 3, 2, 4);
  StringRef Nearest;
  unsigned Least = Farthest + 1;
  for (const StringRef Name : Known) {
    unsigned Distance =
        Given.edit_distance_insensitive(Stem(Name), true, Least);
    if (Given.size() >= ShortestPart && Name.contains_insensitive(Given))
      Distance = std::min(Distance, Farthest);
    if (Distance < Least) {
      Least = Distance;
      Nearest = Name;
    }
  }
  return Nearest.empty() ? Otherwise.str()
                         : ("; did you mean '" + Nearest + "'?").str();
}

} // namespace cudatidy::driver
