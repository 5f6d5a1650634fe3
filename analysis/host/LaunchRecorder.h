// Writes launches down in numbers, for the device engine and for the limits.

#pragma once

#include "analysis/host/Memory.h"
#include "analysis/host/Scenarios.h"

namespace cudatidy::host {

/// A launch on one path. What is unknown is null.
struct LaunchCall {
  const Site *At;
  unsigned Time;
  /// The definition if there is one, else the declaration.
  const FunctionDecl *Kernel = nullptr;
  std::array<Value, 3> Grid{}, Block{};
  Value SharedBytes = nullptr, Stream = nullptr;
  /// For a struct, its address.
  SmallVector<Value, 8> Arguments;
  bool HasStatus = false;
  bool IsOnlyPath = false;
};

class LaunchRecorder {
public:
  LaunchRecorder(Run &R, Memory &Mem) : R(R), Mem(Mem) {}

  /// Calls \p Visit with each scalar that the kernel is given, and with the
  /// parameter or the field that holds it.
  void forEachScalar(const Path &P, const LaunchCall &Call,
                     llvm::function_ref<void(const ValueDecl *, Value)> Visit);

  void record(const Path &P, const LaunchCall &Call);

  /// \p Copy reads all of a buffer that only the launch \p Writer has written.
  void readBack(Value Buffer, const Site *Writer, const Stmt *Copy);

private:
  /// An argument or a member, before it is turned into numbers.
  struct Part {
    const ValueDecl *Holder;
    Value Held = nullptr;
    std::vector<Part> Members;
  };
  struct Unfilled {
    Value Buffer;
    const Site *Writer;
    size_t Launch, Index;
  };

  Part takeApart(const Path &P, const LaunchCall &Call, const ValueDecl *Holder,
                 Value V, unsigned &Budget);
  std::vector<Part> takeApart(const Path &P, const LaunchCall &Call);
  LaunchValue describe(const Path &P, const LaunchCall &Call, const Part &Given,
                       const Scenario &Case, Launch &Result,
                       std::vector<Value> &Buffers);

  Run &R;
  Memory &Mem;
  /// What has been recorded for each site, as a hash of its terms.
  llvm::DenseMap<const Site *, SmallVector<size_t, 2>> Recorded;
  std::vector<Unfilled> Unfilleds;
};

} // namespace cudatidy::host
