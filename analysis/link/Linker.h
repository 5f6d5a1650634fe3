// Joins the IR of other translation units to that of the one being analysed.
// A class, a field, a global or a function that two units share becomes one
// object, so the engines need not know where a body came from.

#pragma once

#include "analysis/Budgets.h"
#include "analysis/link/Reader.h"
#include "analysis/lower/Module.h"
#include "llvm/ADT/MapVector.h"
#include <deque>

namespace cudatidy::link {

class Linker final : public ir::Project {
public:
  Linker(lower::Module &Unit, Library &Others) : Unit(Unit), Others(Others) {}

  const ir::Body *bodyOf(const ir::Function &Of) override;
  bool isNamedElsewhere(const ir::Entity &Named) override;
  Users usersOf(const ir::Entity &Named, bool OnlyWriters) override;
  std::vector<const ir::Function *> uncheckedCallers() override;

  /// The text of an expression in another unit's device code, or "".
  StringRef textOf(const ir::Node &Written) const;

private:
  friend class Reader;

  /// Enters into the tables all that this unit's code can lead to.
  void adoptOwn();
  Reader &open(const Image &Stored, unsigned Depth);
  bool mayOpenFor(const Symbol &Wanted, unsigned Depth) const;
  /// The functions of \p Units for which \p Fits holds.
  std::vector<const ir::Function *>
  search(ArrayRef<const Image *> Units,
         llvm::function_ref<bool(const ir::Function &)> Fits);
  SourceLocation startOf(StringRef File);

  lower::Module &Unit;
  Library &Others;
  llvm::MapVector<const Image *, std::unique_ptr<Reader>> Opened;

  size_t AdoptedTypes = 0, AdoptedEntities = 0;

  /// By key. Each type has its shape beside it.
  llvm::DenseMap<uint64_t, std::pair<const ir::Type *, uint64_t>> Types;
  llvm::DenseMap<uint64_t, const ir::Entity *> Entities;
  /// The unit that has a body of its own for an inline or static function.
  llvm::DenseMap<const ir::Function *, Reader *> Copies;
  /// The functions that other units name, each with the first that did.
  llvm::DenseMap<const ir::Function *, std::pair<Symbol, Reader *>> Imports;
  llvm::DenseMap<const ir::Node *, SourceRange> Extents;
  llvm::StringMap<SourceLocation> Starts;
  std::deque<models::Function> Rows;
};

} // namespace cudatidy::link
