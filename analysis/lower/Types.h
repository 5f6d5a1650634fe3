// Lowers types, and lays records out.

#pragma once

#include "analysis/ir/Node.h"
#include "analysis/syntax/Syntax.h"

namespace cudatidy::lower {

class Module;

class TypeTable {
public:
  explicit TypeTable(Module &Owner) : Owner(Owner) {}

  /// A null type, as an untyped list in a template has, is Unknown.
  const ir::Type *of(QualType Type);
  const ir::Type *pointerTo(const ir::Type *Element) {
    return derive(ir::Type::Pointer, Element);
  }
  const ir::Type *referenceTo(const ir::Type *Element) {
    return derive(ir::Type::Reference, Element);
  }

  const ir::Field *field(const FieldDecl *Member);
  /// \p Base must be a direct base of \p Derived.
  const ir::Field *base(const CXXRecordDecl *Derived, QualType Base);
  const ir::Layout &layOut(const ir::Type &Type);

private:
  const ir::Type *derive(ir::Type::Kind Is, const ir::Type *Element);
  void classify(ir::Type &Made, QualType Canonical);
  void layOutRecord(ir::Layout &Made, const RecordDecl *Record);

  Module &Owner;
  llvm::DenseMap<QualType, const ir::Type *> Known;
  llvm::DenseMap<std::pair<const ir::Type *, unsigned>, const ir::Type *>
      Derived;
  llvm::DenseMap<const void *, const ir::Field *> Fields;
};

} // namespace cudatidy::lower
