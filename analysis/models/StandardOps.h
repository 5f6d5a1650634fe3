// The parts of the C++ library that have a model.

#pragma once

#include "analysis/LLVM.h"

namespace cudatidy::models {

enum class Class : uint8_t { Other, UniquePtr, SharedPtr, Vector, Array };

enum class Model : uint8_t {
  None,
  Identity, ///< Gives back its first argument, as `move` does.
  Minimum,
  Maximum,
  Clamp,
  Ceiling,
  Floor,
  CommonDivisor,
  Swap,
  Exchange,
  MakeOwner, ///< `make_unique` and `make_shared`.
  Invoke,    ///< Calls its argument.
  Equal,     ///< Of a smart pointer and null.
  NotEqual,

  // Methods of the classes above.
  Get, ///< Also `data`, `*` and `->`.
  Element,
  Back,
  Size,
  Empty,
  IsSet,
  Release,
  Reset,
  Assign,
  Append,
  Resize,
  Clear,
  Iterate,
  Harmless,
};

} // namespace cudatidy::models
