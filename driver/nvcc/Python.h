// Splits Python source into statements of tokens. That is enough to read the
// literals of a build script, which is never run.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudatidy::nvcc {

struct PythonToken {
  enum Kind : uint8_t { Name, String, Sign } Is;
  /// A string's has no quotes, and keeps its escapes.
  std::string Text;
  /// It is an f-string with a part in braces.
  bool IsComputed = false;

  bool is(llvm::StringRef Word) const { return Is != String && Text == Word; }
};

/// A line, with those that a bracket or a backslash joins to it.
struct PythonStatement {
  std::vector<PythonToken> Tokens;
  /// The index of the statement whose block it is in, such as an `if`, or -1.
  int Parent = -1;
};

std::vector<PythonStatement> readPython(llvm::StringRef Text);

} // namespace cudatidy::nvcc
