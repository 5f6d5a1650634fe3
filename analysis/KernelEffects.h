// What the device engine tells the host engine: what a kernel does with the
// pointers that it is given, whatever its launch.

#pragma once

#include "analysis/ir/Node.h"
#include <map>

namespace cudatidy {

struct PointerUse {
  bool Reads = false, Writes = false, Atomic = false;
  /// It goes where the engine cannot follow.
  bool Escapes = false;
  /// An access that no flag among the arguments can turn off, or null.
  ///
  ///   if (i < n) out[i] = 0;    // Certain: some thread passes this test.
  ///   if (trace) log[i] = 0;    // Not certain.
  const ir::Node *Certain = nullptr;

  /// The first access before the kernel waits for the one before it, or null.
  const ir::Node *BeforeGridWait = nullptr;

  bool mayWrite() const { return Writes || Atomic || Escapes; }
};

struct KernelEffects {
  /// By the index of a parameter and the offset of the pointer within it.
  std::map<std::pair<unsigned, int64_t>, PointerUse> Pointers;
  /// A certain access to dynamic shared memory, or null.
  const ir::Node *DynamicShared = nullptr;
  /// Where it first waits for the kernel before it, or null.
  const ir::Node *GridWait = nullptr;
  /// The bytes of the shared variables that it reads.
  int64_t StaticShared = 0;
  /// It is certain to call `printf`.
  bool Prints = false;

  /// A pointer that is not listed was not followed, so anything may be done
  /// with it.
  PointerUse of(unsigned Parameter, int64_t Offset) const {
    const auto Found = Pointers.find({Parameter, Offset});
    return Found == Pointers.end() ? PointerUse{false, false, false, true}
                                   : Found->second;
  }
};

} // namespace cudatidy
