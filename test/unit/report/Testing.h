// What the tests of this folder share.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <random>

namespace cudatidy::testing {

/// Ends the program unless \p Holds.
void expect(bool Holds, const char *File = __builtin_FILE(),
            int Line = __builtin_LINE());

/// Gives the same values on every run and machine.
class Dice {
public:
  unsigned below(size_t Bound) { return Engine() % Bound; }

  /// Up to \p Most of \p Pieces, joined.
  std::string text(llvm::ArrayRef<llvm::StringRef> Pieces, unsigned Most) {
    std::string Text;
    for (unsigned Left = below(Most + 1); Left > 0; --Left)
      Text += Pieces[below(Pieces.size())];
    return Text;
  }

private:
  std::mt19937 Engine{1}; // NOLINT(bugprone-random-generator-seed)
};

void testFixing();
void testStoredFormats();

} // namespace cudatidy::testing
