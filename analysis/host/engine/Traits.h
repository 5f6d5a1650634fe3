// What a function may do, with all that it calls, as far as reading it shows.

#pragma once

#include "analysis/ir/Unit.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace cudatidy::host {

class FunctionTraits {
public:
  explicit FunctionTraits(const ir::Unit &Code);

  /// It acquires or releases something, or has to do with CUDA.
  bool isRelevant(const ir::Function &Of) {
    return traitsOf(Of) & (UsesCuda | UsesHeap);
  }
  /// It may store a pointer where it outlives the call, or run unseen code.
  bool mayKeep(const ir::Function &Of) { return traitsOf(Of) & Keeping; }

  /// These speak of any function of the translation unit.
  bool asksForPageableAccess() const { return AsksForPageable; }
  bool pinsMemory() const { return Pins; }

  bool usesTensors() const { return UsesTensors; }
  bool choosesDevices() const { return SetsDevice; }
  bool asksForDevice() const { return GetsDevice; }
  bool hasMain() const { return HasMain; }

  /// Some function names it without calling it, as a binding for Python does.
  bool isAddressTaken(const ir::Function &Of) const {
    return AddressTaken.contains(&Of);
  }
  /// Whether code that cannot be seen may call \p Entry.
  bool hasUnseenCallers(const ir::Definition &Entry) const {
    return Entry.IsRoot || isAddressTaken(*Entry.Defined);
  }
  /// A global or a static variable of the class \p Of that is used, or null.
  const ir::Variable *staticObjectOf(const ir::Type &Of) const {
    return StaticObjects.lookup(Of.Canonical);
  }

private:
  enum Trait : uint8_t {
    UsesCuda = 1,
    Acquires = 2,
    Releases = 4,
    UsesHeap = Acquires | Releases,
    Keeping = 8,
    StoresPointer = 16,
  };

  /// Those of \p Callee that its callers have too.
  uint8_t inheritedFrom(const ir::Function &Callee) const;

  uint8_t traitsOf(const ir::Function &Root);
  uint8_t ownTraitsOf(const ir::Function &Function);
  void noteUse(const ir::Node &Each);

  llvm::DenseMap<const ir::Function *, uint8_t> Known;
  llvm::DenseSet<const ir::Function *> AddressTaken;
  llvm::DenseMap<const ir::Type *, const ir::Variable *> StaticObjects;
  bool AsksForPageable = false, Pins = false, UsesTensors = false,
       SetsDevice = false, GetsDevice = false, HasMain = false;
};

} // namespace cudatidy::host
