// Names the library classes that only bundle values, and finds those values
// among their private members:
//
//   std::pair<dim3, dim3> shape;    cuda::std::span<float> row;

#pragma once

#include "clang/AST/DeclTemplate.h"

namespace cudatidy::models {

/// One step into an object: to a member, or to a direct base of \p Derived.
struct PartStep {
  const clang::FieldDecl *Member = nullptr;
  const clang::CXXRecordDecl *Derived = nullptr;
  clang::QualType Base;
};

/// The steps from an object to one of its values. The last is to a member.
using PartPath = llvm::SmallVector<PartStep, 4>;

/// The elements of a `pair` or a `tuple` of the C++ library, libcu++ or Thrust,
/// in order. Empty for any other type, or if one is a reference or takes no
/// room.
llvm::SmallVector<PartPath, 2> elementsOfTuple(clang::QualType Type);

/// Whether \p Function is `make_pair` or `make_tuple`.
bool makesTuple(const clang::FunctionDecl *Function);

/// The index of a call such as `std::get<1>`.
std::optional<unsigned> indexOfGet(const clang::FunctionDecl *Function);

struct SpanParts {
  PartPath Data;
  /// Empty if the type gives the length, as Extent.
  PartPath Length;
  int64_t Extent = 0;
};

/// Empty unless \p Type is a `span` of the C++ library or libcu++.
std::optional<SpanParts> partsOfSpan(clang::QualType Type);

} // namespace cudatidy::models
