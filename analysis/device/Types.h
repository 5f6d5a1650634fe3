// Sizes and layouts, with stand-ins where a template or an error hides them.

#pragma once

#include "analysis/Syntax.h"
#include "analysis/device/Arithmetic.h"

namespace cudatidy::device {

/// At least 1, and the true size if hasSize holds.
int64_t sizeOf(const ASTContext &Context, QualType Type);

int64_t offsetOf(const FieldDecl *Field);
int64_t offsetOf(const CXXRecordDecl *Base, const CXXRecordDecl *Derived);

NumberType numberType(const ASTContext &Context, QualType Type);

/// Whether \p Type is a class that is followed member by member. The others,
/// such as a half or a group of threads, are held as a single value.
bool isRecord(QualType Type);

inline bool isAggregate(QualType Type) {
  return Type->isArrayType() || isRecord(Type);
}

/// A part of an object that is held as a single value.
struct Leaf {
  int64_t Offset;
  QualType Type;
};

/// Empty if there are too many to follow.
std::optional<SmallVector<Leaf>> leavesOf(const ASTContext &Context,
                                          QualType Type);

/// The type of \p E, worked out as far as can be if it is dependent.
QualType typeOf(const Expr *E);

/// Whether \p E names an object, also if it is dependent.
bool isPlace(const Expr *E);

/// A binary operator, which a template may hold as a call.
struct Binary {
  BinaryOperatorKind Operator;
  const Expr *Left, *Right;
};
std::optional<Binary> asBinary(const Expr *E);

struct Unary {
  UnaryOperatorKind Operator;
  const Expr *Operand;
};
std::optional<Unary> asUnary(const Expr *E);

} // namespace cudatidy::device
