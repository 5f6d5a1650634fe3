// The element types that NCCL's collectives are told as numbers.

#pragma once

#include "analysis/LLVM.h"
#include <array>

namespace cudatidy::models {

/// The bytes of one element of an `ncclDataType_t`, or 0 for an unknown one.
inline int64_t bytesOfCollectiveType(int64_t Type) {
  constexpr std::array<int64_t, 12> Bytes{1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1};
  return Type >= 0 && Type < int64_t(Bytes.size()) ? Bytes[Type] : 0;
}

} // namespace cudatidy::models
