// How a size in bytes is written.

#pragma once

#include "analysis/syntax/Program.h"
#include "analysis/syntax/Usage.h"

namespace cudatidy {

struct SizeSpelling {
  SmallVector<const UnaryExprOrTypeTraitExpr *, 1> Sizeofs;
  /// Every `sizeof` is a plain factor of the whole.
  bool IsProduct = true;
  /// It holds a division, a shift or a call, or a variable of unknown origin.
  bool IsOpaque = false;
  /// It holds a parameter or a member, which other code may have put bytes in.
  bool HasParameter = false;
  /// The product of the factors that are written as numbers.
  int64_t Literal = 1;
};

/// Looks through the variables of \p Within that are only initialized.
SizeSpelling spellingOf(const Expr *Size, const FunctionDecl *Within,
                        Usages &Uses);

/// What \p Pointer points to before any cast, or a null type.
QualType elementTypeOf(const Expr *Pointer);

/// A `sizeof` in the size of a buffer that measures something else than the
/// buffer's elements, or null for one that is missing.
struct WrongSizeof {
  const CallExpr *Call;
  const UnaryExprOrTypeTraitExpr *Sizeof;
  QualType Element;
  int64_t MeasuredBytes, ElementBytes;
};

std::vector<WrongSizeof> wrongSizeofs(const Program &Code);

/// A collective that is told of wider elements than its buffer has.
struct WrongDataType {
  const CallExpr *Call;
  const Expr *Told;
  QualType Element;
  int64_t ToldBytes, ElementBytes;
};

std::vector<WrongDataType> wrongDataTypes(const Program &Code);

} // namespace cudatidy
