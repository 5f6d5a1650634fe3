// Turns the terms and the assumptions of one path into an InputSpace.

#pragma once

#include "analysis/Launch.h"
#include "analysis/host/checkers/InputTracker.h"

namespace cudatidy::host {

class SpaceBuilder {
public:
  SpaceBuilder(const InputTracker &Tracker, const Path &P,
               const Assumptions &Known)
      : Tracker(Tracker), P(P), Known(Known) {}

  /// In these, \p V may be null.
  Formula formulaOf(Value V);
  LaunchNumber numberOf(Value V);
  InputSet inputsOf(ArrayRef<Value> Values);

  const Assumptions &known() const { return Known; }
  const InputSpace &space() const { return Space; }

  /// Adds the tests that bear on the inputs so far.
  std::shared_ptr<const InputSpace> finish();

private:
  Formula translate(Value V);
  Formula translateUnknown(Value V);
  bool mentionsInput(Value V) const;

  const InputTracker &Tracker;
  const Path &P;
  const Assumptions &Known;
  InputSpace Space;
  llvm::DenseMap<Value, Formula> Translated;
  bool IsReadingTests = false;
};

} // namespace cudatidy::host
