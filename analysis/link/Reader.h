// Turns the image of another translation unit back into IR, piece by piece as
// the engines ask for it.

#pragma once

#include "analysis/ir/Unit.h"
#include "analysis/link/Image.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace cudatidy::link {

class Linker;

class Reader final : public ir::Source {
public:
  Reader(const Image &Stored, Linker &Owner, unsigned Depth)
      : Stored(Stored), Depth(Depth), Owner(Owner),
        Made(Stored.Items.size() + 1), Starts(Stored.Files.size() + 1) {}

  const ir::Layout &layoutOf(const ir::Type &Of) override;
  ArrayRef<const ir::Function *> methodsOf(const ir::Type &Of) override;
  const ir::Body *bodyOf(const ir::Function &Of) override;
  const ir::Description &descriptionOf(const ir::Function &Of) override;
  std::string spellingOf(const ir::Type &Of) override;

  const ir::Function &function(const Export &Given) {
    return *cast<ir::Function>(entity(Given.Function));
  }
  /// This unit's body of \p Of, which takes this unit's parameters. Null if it
  /// lays a class out in another way than a unit that came before it.
  const ir::Body *readBody(const ir::Function &Of);

  const Image &Stored;
  /// How many units lie between it and the one being analysed, plus 1.
  const unsigned Depth;

private:
  class Cursor;
  const ir::Type *type(unsigned Link);
  const ir::Entity *entity(unsigned Link);
  const ir::Entity *readField(Cursor &Read);
  const ir::Entity *readVariable(Cursor &Read);
  const ir::Entity *readFunction(Cursor &Read);
  SourceLocation place(unsigned File, unsigned Offset);

  Linker &Owner;
  /// By link, what has been read.
  std::vector<const void *> Made;
  std::vector<std::optional<SourceLocation>> Starts;
  /// The links to the parts that have not been asked for yet.
  struct TypeParts {
    StringRef Spelling;
    unsigned Layout, Methods;
  };
  struct FunctionParts {
    unsigned Description, Body;
  };
  llvm::DenseMap<const ir::Type *, TypeParts> Types;
  llvm::DenseMap<const ir::Function *, FunctionParts> Functions;
  /// The records that another unit has with the same name and another layout.
  llvm::DenseSet<const ir::Type *> Clashing;
};

} // namespace cudatidy::link
