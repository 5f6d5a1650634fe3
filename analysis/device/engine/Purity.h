// Finds the calls that can be left out of a run. Most of a template library's
// work is on objects that hold nothing, since all that they say is in their
// types:
//
//   auto shape = make_shape(Int<128>{}, Int<64>{});

#pragma once

#include "analysis/ir/Node.h"
#include "llvm/ADT/DenseMap.h"

namespace cudatidy::device {

class Purity {
public:
  /// Whether \p Callee, which has a body, changes nothing and makes only an
  /// empty object.
  bool isInert(const ir::Function &Callee);

  /// Whether the initializer of a Define or a Temporary does no more than that.
  bool isInert(const ir::Node &Definition);

private:
  bool isPure(const ir::Function &Callee);
  /// With no \p Within, only a new object may be written.
  bool hasEffect(const ir::Node &Root, const ir::Function *Within);
  bool hasOwnEffect(const ir::Node &Each, const ir::Function *Within);

  llvm::DenseMap<const ir::Function *, bool> Inert, Pure;
  llvm::DenseMap<const ir::Node *, bool> InertDefinitions;
  unsigned Depth = 0;
};

} // namespace cudatidy::device
