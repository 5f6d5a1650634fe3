// What a function may do, with all that it calls, as far as reading it shows.

#pragma once

#include "analysis/ir/Unit.h"
#include "llvm/ADT/DenseMap.h"

namespace cudatidy::host {

class FunctionTraits {
public:
  explicit FunctionTraits(const ir::Unit &Code);

  /// It acquires or releases something, or has to do with CUDA.
  bool isRelevant(const ir::Function &Of) { return traitsOf(Of) & Relevant; }
  /// It may store a pointer where it outlives the call, or run unseen code.
  bool mayKeep(const ir::Function &Of) { return traitsOf(Of) & Keeping; }

  /// These two speak of any function of the translation unit.
  bool asksForPageableAccess() const { return AsksForPageable; }
  bool pinsMemory() const { return Pins; }

private:
  enum Trait : uint8_t { Relevant = 1, Keeping = 2 };

  uint8_t traitsOf(const ir::Function &Root);
  uint8_t ownTraitsOf(const ir::Function &Function);

  llvm::DenseMap<const ir::Function *, uint8_t> Known;
  bool AsksForPageable = false, Pins = false;
};

} // namespace cudatidy::host
