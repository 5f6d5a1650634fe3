// Lets code that makes choices be run again until it has made them every way.

#pragma once

#include "llvm/ADT/SmallVector.h"

namespace cudatidy {

class Choices {
public:
  /// One of \p Count alternatives. The first run gets 0 every time.
  size_t choose(size_t Count) {
    if (Next == Made.size())
      Made.push_back({0, Count});
    return Made[Next++].first;
  }

  /// Prepares the next run. False if every way has been taken.
  bool advance() {
    Next = 0;
    while (!Made.empty() && ++Made.back().first == Made.back().second)
      Made.pop_back();
    return !Made.empty();
  }

private:
  /// Each alternative that was taken, and how many there were.
  llvm::SmallVector<std::pair<size_t, size_t>> Made;
  size_t Next = 0;
};

} // namespace cudatidy
