// Tells from a function's code that it only borrows a buffer. A caller that
// does not follow the call then knows that the buffer is still its own.

#pragma once

#include "analysis/ir/Node.h"
#include "llvm/ADT/DenseMap.h"

namespace cudatidy::host {

/// Whether \p Callee is given argument \p Index of \p Written only to format
/// it:
///
///   log("got %zu bytes at %p", bytes, block);
bool isFormatted(const ir::Function &Callee, ArrayRef<const ir::Node *> Written,
                 size_t Index);

class Borrowers {
public:
  /// Whether parameter \p Index points to numbers, and \p Callee does no more
  /// than read and write those. It neither releases the pointer nor keeps it.
  bool borrows(const ir::Function &Callee, unsigned Index);

private:
  llvm::DenseMap<std::pair<const ir::Function *, unsigned>, bool> Known;
  unsigned Depth = 0;
};

} // namespace cudatidy::host
