// The API table as it is written down.

#pragma once

#include "analysis/api/Function.h"

namespace cudatidy::api {

struct Row {
  /// Names without `_v2`, `_64` or a per-thread suffix, separated by spaces.
  llvm::StringLiteral Names;
  Effect Does;
  /// A word for each argument from the first on; Table.cpp lists the words.
  /// Streams are found by their type. Two words stand for no argument: `blocks`
  /// and `zeroes`.
  llvm::StringLiteral Arguments = "";
  Family Resource = Family::None;
};

/// A function whose name suggests a resource that the engines do not follow.
struct Exclusion {
  llvm::StringLiteral Names;
  llvm::StringLiteral Reason;
};

llvm::ArrayRef<Row> rows();
llvm::ArrayRef<Exclusion> exclusions();

} // namespace cudatidy::api
