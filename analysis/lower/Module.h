// The IR of one translation unit, lowered from its syntax tree piece by piece
// as the engines ask for it.

#pragma once

#include "analysis/ir/Unit.h"
#include "analysis/lower/Declarations.h"
#include "analysis/lower/Origins.h"
#include "analysis/lower/Types.h"
#include "analysis/models/Table.h"
#include "analysis/syntax/Program.h"
#include "analysis/syntax/Usage.h"

namespace cudatidy::lower {

class Module final : public ir::Source {
public:
  Module(const Program &Code, const models::UserFunctions &Named);

  const ir::Unit &unit() const { return Whole; }
  void linkWith(ir::Project &Others) { Whole.Others = &Others; }
  const Program &program() const { return Code; }
  ASTContext &context() const { return Code.context(); }
  const models::Table &api() const { return Api; }

  const ir::Layout &layoutOf(const ir::Type &Of) override {
    return Types.layOut(Of);
  }
  ArrayRef<const ir::Function *> methodsOf(const ir::Type &Of) override {
    return Declarations.methodsOf(Of);
  }
  const ir::Description &descriptionOf(const ir::Function &Of) override {
    return Declarations.describe(Of);
  }
  const ir::Body *bodyOf(const ir::Function &Of) override;
  std::string spellingOf(const ir::Type &Of) override;

  /// These three give memory that lasts as long as the module.
  template <typename Part> Part *create() {
    static_assert(std::is_trivially_destructible_v<Part>);
    return new (Arena) Part();
  }
  template <typename Item> ArrayRef<Item> keep(ArrayRef<Item> Items) {
    return Items.empty() ? ArrayRef<Item>() : Items.copy(Arena);
  }
  StringRef keep(StringRef Text) { return Text.copy(Arena); }

  /// Fills in what all entities have. \p Declared may be null.
  void name(ir::Entity &Made, const ValueDecl *Declared, QualType Type);

  /// What other units may have too, in the order in which it was made.
  std::vector<const ir::Type *> CanonicalTypes;
  std::vector<const ir::Entity *> Nameable;

  Origins Syntax;
  TypeTable Types{*this};
  DeclarationTable Declarations{*this};
  Usages Uses;

private:
  const Program &Code;
  const models::Table Api;
  llvm::BumpPtrAllocator Arena;
  ir::Unit Whole;
};

} // namespace cudatidy::lower
