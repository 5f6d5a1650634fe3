// The numbers that only a run can tell, what the host computes from them, and
// the tests that they must pass. Both engines look among them for an input that
// breaks the code.

#pragma once

#include "analysis/ir/Node.h"
#include "analysis/symbolic/Formulas.h"

namespace cudatidy {

using symbolic::Formula;
using symbolic::InputSet;
using symbolic::membersOf;
using symbolic::Numbers;
using symbolic::only;

struct Input {
  /// Empty if the code has none for it.
  std::string Name;
  /// What its type and the tests of it alone let through.
  symbolic::Range Allowed;
  /// The caller chooses it. Others come from elsewhere, as the number of a
  /// device's multiprocessors does, and are never taken to be extreme.
  bool IsChosen = false;
  /// The caller chooses it, but it is no size: a flag, a mode or a pointer.
  bool IsFlag = false;
  /// It is a parameter of 64 bits. A container's size has them whatever it
  /// holds.
  bool IsWide = false;
  /// A test holds it below some number.
  bool IsBounded = false;
};

/// Why an input counts: how the code shows that it means to handle it.
enum class Intent : uint8_t {
  /// Nothing says either way.
  Unstated,
  RoundedGrid,
  GuardedLength,
  TestedMultiple,
  StatedBound,
  ComputedSize,
  ClampedShape,
  ProductOfSizes,
  OthersSkipEmpty,
  WideLength,
  WideResult,
  WideSibling,
  OthersAreWide,
  ResultFits,
  WideBuffer,
};

/// The input under which a fault shows.
struct InputWitness {
  std::vector<std::pair<std::string, int64_t>> Values;
  Intent Why = Intent::Unstated;
  /// Where the code shows that, or null.
  const ir::Node *Shown = nullptr;
};

/// Numbers for some of the inputs, and all that follows from them.
struct Trial {
  Numbers Inputs, Results;

  std::optional<int64_t> operator[](Formula Of) const { return Results[Of]; }
};

/// A number that the host holds in 32 bits. Formulas do not wrap, so they tell
/// the truth only while it fits.
struct NarrowStep {
  Formula Of;
  /// The product, or the conversion from a wider type.
  const ir::Node *At;

  bool wraps(const Trial &Tried) const;
};

struct InputSpace {
  struct Test {
    Formula Of;
    symbolic::Range Allowed;
  };

  /// Gives a number to each input of \p Set: the nearest to \p Wanted that is
  /// allowed. The others keep theirs.
  void assign(Numbers &Values, InputSet Set, int64_t Wanted) const;
  Numbers unassigned() const { return Numbers(Inputs.size()); }
  Trial evaluate(Numbers Values) const;

  /// Whether no test rejects \p Tried.
  bool accepts(const Trial &Tried) const;
  /// Whether the caller can choose its other inputs so that all tests pass, and
  /// no test of \p About is left that cannot be computed, as these are:
  ///   if (bytes > properties.sharedMemPerBlock) return;
  ///   if (!fitsIn32Bits(n)) return;
  bool surelyAccepts(const Trial &Tried, InputSet About) const;
  /// The first step that wraps, or null.
  const NarrowStep *firstWrap(const Trial &Tried) const;
  /// Changes inputs of \p Free until the tests pass, if that can be done.
  std::optional<Trial> repair(Numbers Values, InputSet Free) const;

  /// The inputs for which \p Holds is true.
  InputSet where(bool Input::*Holds) const;
  InputSet inputsOf(ArrayRef<Formula> Some) const;
  /// The named inputs of \p Set that have a number in \p Tried.
  InputWitness witness(const Trial &Tried, InputSet Set, Intent Why) const;
  /// Equal for spaces that accept the same inputs, with the same names or not.
  llvm::hash_code hash() const;

  symbolic::Formulas Code;
  std::vector<Input> Inputs;
  std::vector<Test> Tests;
  std::vector<NarrowStep> NarrowSteps;
};

/// The sizes at which a search for a large input looks, in rising order. Each
/// is a round number, which most tests of divisibility let through.
ArrayRef<int64_t> roundSizes();

} // namespace cudatidy
