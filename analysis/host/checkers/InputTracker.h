// Knows where the unknowns of an entry come from, and which numbers the host
// has held in 32 bits. Terms tell neither.

#pragma once

#include "analysis/Inputs.h"
#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// A product in 32 bits, or a conversion to them.
struct Narrowing {
  Value Held;
  const Node *At;
  /// Terms with a smaller Id were computed before it.
  unsigned Age;
  /// Where it is converted to 64 bits, or null.
  const Node *Widened = nullptr;
  /// That is as it stands, and not as a part of another number.
  bool IsWidenedWhole = false;
  /// The user asked for that, and not the type of `sizeof` or of a parameter:
  ///   size_t count = rows * width;    (size_t)(rows * width)
  bool IsMeantWide = false;
  /// A multiple of it is kept in a variable of 64 bits:
  ///   size_t bytes = rows * width * sizeof(float);
  bool IsKeptWide = false;
};

class InputTracker : public Checker {
public:
  /// What is known of the unknown \p V.
  Input describe(Value V, const Path &P, const Assumptions &Known) const;
  /// Those that hold a multiple of \p V plus a constant, the oldest first.
  ArrayRef<Narrowing> narrowingsOf(Value V) const;

  void beginEntry() override { ByCore.clear(); }
  void onArithmetic(const Node &At, Value Left, Value Right,
                    Value Result) override;
  void onStore(Path &P, Value Place, Value New, const Node *Store) override;

private:
  bool comesFromCaller(Value V, const Path &P) const;
  Narrowing *find(Value Held);

  llvm::DenseMap<Value, SmallVector<Narrowing, 1>> ByCore;
};

} // namespace cudatidy::host
