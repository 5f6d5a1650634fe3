// A quick summary of which of its pointers a kernel reads and writes. It looks
// at the syntax alone, since the device engine runs after the host engine.

#pragma once

#include "analysis/Program.h"

namespace cudatidy::host {

struct PointerUse {
  bool Reads = false, Writes = false, Atomic = false;
  /// It goes where the summary cannot follow.
  bool Escapes = false;
  /// An access that no flag or block size can turn off, or null.
  const Expr *Certain = nullptr;

  bool mayWrite() const { return Writes || Atomic || Escapes; }
};

struct KernelUse {
  /// By parameter, field or variable.
  llvm::DenseMap<const ValueDecl *, PointerUse> Pointers;
  /// A certain access to dynamic shared memory, or null.
  const Expr *DynamicShared = nullptr;
  bool Prints = false;
  /// Code that is missing may do anything with any pointer.
  bool LacksCode = false;
};

class KernelUses {
public:
  explicit KernelUses(const Program &Code) : Code(Code) {}

  /// The reference holds until the next call.
  const KernelUse &of(const FunctionDecl *Definition);

private:
  const Program &Code;
  llvm::DenseMap<const FunctionDecl *, KernelUse> Known;
};

} // namespace cudatidy::host
