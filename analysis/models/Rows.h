// The API table as it is written down.

#pragma once

#include "analysis/models/Function.h"

namespace cudatidy::models {

struct Row {
  /// Names without `_v2`, `_64` or a per-thread suffix, separated by spaces.
  llvm::StringLiteral Names;
  Effect Does;
  /// A word for each argument from the first on; Table.cpp lists the words.
  /// Streams are found by their type. The last words may stand for no argument
  /// but for a flag of Function, as `blocks` does.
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

} // namespace cudatidy::models
