// The functions that users add to the API table.

#pragma once

#include <string>

namespace cudatidy::models {

struct UserFunctions {
  /// Each is a list of qualified names, separated by semicolons.
  std::string Allocators;
  std::string Releasers;
  std::string Checkers;
  /// The text that parseClassRows reads.
  std::string Models;
};

} // namespace cudatidy::models
