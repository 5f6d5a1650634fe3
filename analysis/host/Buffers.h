// Holds each use of a buffer against its memory space and its size.

#pragma once

#include "analysis/host/Memory.h"

namespace cudatidy::host {

class Buffers {
public:
  explicit Buffers(Run &R) : R(R) {}

  /// The bytes that \p Call allocates, copies or fills, or null.
  Value bytesOf(const ApiCall &Call);

  /// Notes how the size of the new allocation \p Id was written.
  void allocate(Value Id, const ApiCall &Call);

  void hostAccess(Path &P, Value Address, const Stmt *Node);
  void check(Path &P, const ApiCall &Call);

  /// A kernel is given \p Address and the integers \p Numbers.
  void kernelAccess(Path &P, Value Address, const PointerUse &Use,
                    ArrayRef<Value> Numbers, const FunctionDecl *Kernel,
                    const Site *At);

  /// Whether a copy or a computation has the host's memory at one end.
  bool mayInvolveHost(const Path &P, const ApiCall &Call);
  bool isPageable(const Path &P, Value Address) const;

private:
  std::optional<api::Space> required(const Path &P, const ApiCall &Call,
                                     const api::Access &Use) const;
  /// Returns whether the pointer is on the right side.
  bool checkSpace(Path &P, const ApiCall &Call, const api::Access &Use);
  void checkSize(Path &P, const ApiCall &Call, const api::Access &Use);
  std::optional<api::CopyKind> rightKind(const Path &P,
                                         const ApiCall &Call) const;
  Value capacityOf(const Path &P, Value Root);
  Object::Sizing sizingOf(const ApiCall &Call);

  Run &R;
};

} // namespace cudatidy::host
