// Which functions a source file seems to define and to use, by its text alone.
// That says which files are worth parsing. Only the parse says what they hold.

#pragma once

#include "analysis/link/Image.h"

namespace cudatidy::link {

class Outline {
public:
  /// \p Text must be followed by a null byte.
  explicit Outline(StringRef Text);

  /// Whether it has the word, or includes a file whose stem that is.
  bool mentions(StringRef Word) const;

  /// Whether it assigns to a member or a global of that name, or takes the
  /// address of one.
  bool writes(const Symbol &Holder) const;

  /// Those that are not static, with no key. A namespace may stand for a class.
  std::vector<Symbol> Definitions;
  bool HasMain = false;

private:
  /// Sorted hashes. A word that is written has a second one.
  std::vector<uint32_t> Words;
};

} // namespace cudatidy::link
