// The functions that users add to the API table.

#pragma once

#include <string>

namespace cudatidy::models {

/// Each is a list of qualified names, separated by semicolons.
struct UserFunctions {
  std::string Allocators;
  std::string Releasers;
  std::string Checkers;
};

} // namespace cudatidy::models
