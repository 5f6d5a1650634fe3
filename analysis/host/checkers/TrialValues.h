// Turns formulas into numbers, once for each way that they can come out.

#pragma once

#include "analysis/Launch.h"
#include "analysis/symbolic/Assumptions.h"

namespace cudatidy::host {

using namespace symbolic;

/// One decision for each choice, and a trial value for each unknown length.
class Valuation {
public:
  explicit Valuation(Assumptions Known) : Known(std::move(Known)) {}

  /// \p V may be null.
  MaybeNumber evaluate(Value V) const;

  /// The size of a buffer, if it can be held against the other numbers.
  MaybeNumber evaluateSize(Value V) const;

  Assumptions Known;
  bool HasLengths = false;
  /// The grid depends on an unknown that no size depends on.
  bool GridIsLoose = false;
  llvm::MapVector<Value, int64_t> Trials;
};

struct LaunchTerms {
  std::vector<Value> Block, Grid;
  /// An unknown in these gets a trial value only if the kernel is told of it.
  std::vector<Value> Sizes;
  /// Values whose choices are made, but whose own unknowns stay unknown.
  std::vector<Value> Others;
};

std::vector<Valuation> valuationsOf(const LaunchTerms &Request,
                                    const Assumptions &Known);

/// If \p V is a division that rounds up, what is divided and by what.
std::optional<std::pair<Value, Value>> asRoundedUp(Value V);

} // namespace cudatidy::host
