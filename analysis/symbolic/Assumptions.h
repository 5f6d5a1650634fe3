// What the branches taken on a path say about its unknowns.

#pragma once

#include "analysis/symbolic/Term.h"

namespace cudatidy::symbolic {

class Assumptions {
public:
  using Fact = std::pair<Value, Range>;

  Range rangeOf(Value V) const { return remembered(V); }
  std::optional<bool> truth(Value V) const;
  std::optional<int64_t> number(Value V) const {
    return V ? remembered(V).single() : std::nullopt;
  }
  /// \p V without the choices that have been made.
  Value resolve(Value V) const;

  /// These return false if the path becomes impossible.
  bool assume(Value V, bool Holds) {
    return restrict(V, Holds ? Range::nonZero() : Range::only(0));
  }
  bool restrict(Value V, const Range &Within, unsigned Probes = 3);

  bool allows(Value Condition) const;

  /// Makes these hold on \p Other too. Returns a condition that is true on this
  /// path and false on that one.
  Value join(const Assumptions &Other, Terms &T);
  /// That condition, if it is a test that the code has made. Else null.
  Value conditionAgainst(const Assumptions &Other, Terms &T) const {
    Value Key = nullptr;
    const Value Gate = gateAgainst(Other, T, Key);
    return Key ? Gate : nullptr;
  }

  /// Grows each time that facts are dropped for want of room.
  unsigned losses() const { return Losses; }

  auto facts() const { return llvm::concat<const Fact>(Facts, Open); }

private:
  const Range *find(Value Key) const;
  void noteChange();
  /// The reference holds until other facts are asked about \p V.
  const Range &remembered(Value V) const;
  Range rangeOfParts(Value V) const;
  bool narrow(Value V, const Range &Within);
  void keepOpen(Value V, const Range &Within);
  bool revisitOpen();
  bool narrowChoice(Value V, const Range &Within);
  Value gateAgainst(const Assumptions &Other, Terms &T, Value &Key) const;
  Value beyond(const Assumptions &Other, Value Except, Terms &T,
               bool &IsWhole) const;

  /// Sorted by the age of the key.
  std::vector<Fact> Facts;
  /// Facts about choices that are not made yet. New facts revisit them.
  std::vector<Fact> Open;
  /// Equal only for equal facts, so that a term can remember its range.
  uint64_t Version = 0;
  /// Term::Mentions of the facts that are new since Open was revisited.
  uint64_t News = 0;
  unsigned Losses = 0;
};

} // namespace cudatidy::symbolic
