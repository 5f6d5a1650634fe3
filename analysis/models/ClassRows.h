// Models of C++ libraries as they are written down: which functions, and a
// script of what they do.

#pragma once

#include "analysis/LLVM.h"

namespace cudatidy::models {

/// Each part but the script is a list of words, separated by spaces. Of the
/// rows that fit a function, the first counts.
struct ClassRow {
  /// The classes or namespaces that declare it, without inline namespaces. A
  /// template may be given one of its arguments: `std::optional<Tensor>`.
  StringRef Scopes;
  /// Its name, `constructor`, `destructor` or `conversion`. A `*` at the start
  /// stands for any text.
  StringRef Names;
  /// The types of its first parameters: the name of a class or an enumeration,
  /// `int`, `bool`, `pointer`, `_` for any, or several joined by `|`. A `-`
  /// says that there are no more.
  StringRef Parameters;
  StringRef Script;
};

ArrayRef<ClassRow> torchRows();
ArrayRef<ClassRow> containerRows();

/// One of PyTorch's element types.
struct ScalarType {
  llvm::StringLiteral Name;
  unsigned Bytes;
  bool IsFloat;
};
/// Null for the rare ones.
const ScalarType *findScalarType(int64_t Type);

} // namespace cudatidy::models
