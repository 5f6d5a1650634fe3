// Formulas over a few inputs, as a list of steps. Unlike terms they outlive the
// run that made them, and one pass computes them all.

#pragma once

#include "analysis/symbolic/Term.h"
#include <vector>

namespace cudatidy::symbolic {

/// The index of a step. Zero stands for a number of which nothing is known.
using Formula = unsigned;
/// A bit for each input.
using InputSet = uint64_t;
/// What is empty is not known.
using Numbers = std::vector<std::optional<int64_t>>;

inline InputSet only(unsigned Input) { return InputSet{1} << Input; }
/// The inputs in \p Set, in rising order.
SmallVector<unsigned, 8> membersOf(InputSet Set);

class Formulas {
public:
  static constexpr unsigned MostInputs = 64;

  Formula constant(int64_t Number);
  Formula input(unsigned Index);
  /// A number that depends on \p Operands in a way that is not known.
  Formula unknown(ArrayRef<Formula> Operands);
  /// `A + B`, over the integers without bounds.
  Formula sum(Formula A, Formula B);
  Formula apply(Operator Which, Formula A, Formula B);
  /// 1 if `Low <= A <= High`, else 0.
  Formula test(Formula A, int64_t Low, int64_t High);
  Formula select(Formula Condition, Formula IfTrue, Formula IfFalse);

  InputSet inputsOf(Formula Of) const { return Steps[Of].Uses; }
  /// Its number, if \p Of is a constant.
  std::optional<int64_t> constantOf(Formula Of) const;
  bool isInput(Formula Of) const { return Steps[Of].Is == Step::Input; }
  /// Equal for formulas that are built alike.
  llvm::hash_code hashOf(Formula Of) const { return Steps[Of].Hash; }

  /// The number of each formula, by its index.
  Numbers evaluate(const Numbers &Inputs) const;

private:
  struct Step {
    enum Kind : uint8_t {
      Unknown,
      Constant,
      Input,
      Sum,
      Operation,
      Test,
      Select
    } Is = Unknown;
    SmallVector<Formula, 3> Operands;
    int64_t Number = 0, Upper = 0;
    InputSet Uses = 0;
    llvm::hash_code Hash{0};
  };

  Formula add(Step New);
  static std::optional<int64_t> compute(const Step &Of, const Numbers &Earlier);

  std::vector<Step> Steps{1};
};

} // namespace cudatidy::symbolic
