// Holds formulas against plain integers, and repairs against the tests.

#include "analysis/Inputs.h"
#include "gtest/gtest.h"
#include <random>

namespace cudatidy {
namespace {

using symbolic::Operator;
using symbolic::Range;

InputSpace spaceOf(unsigned Inputs) {
  InputSpace Space;
  Space.Inputs.resize(Inputs, Input{"", {}, true});
  return Space;
}

TEST(Inputs, FormulasComputeWhatIntegersDo) {
  InputSpace Space = spaceOf(2);
  symbolic::Formulas &Code = Space.Code;
  const Formula N = Code.input(0), By = Code.input(1);
  const Formula Blocks = Code.apply(
      Operator::Divide, Code.sum(N, Code.sum(By, Code.constant(-1))), By);
  const Formula Clamped =
      Code.select(Code.test(Blocks, 0, 9), Blocks, Code.constant(9));
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 300; ++Round) {
    const auto Length = int64_t(Random() % 500), Step = int64_t(Random() % 64);
    const Trial Tried = Space.evaluate({Length, Step});
    if (Step == 0)
      EXPECT_EQ(Tried[Clamped], std::nullopt);
    else
      EXPECT_EQ(Tried[Clamped],
                std::min<int64_t>((Length + Step - 1) / Step, 9));
  }
  EXPECT_EQ(Space.evaluate({5, std::nullopt})[Blocks], std::nullopt);
  EXPECT_EQ(Code.inputsOf(Clamped), only(0) | only(1));
}

TEST(Inputs, RepairSolvesLinearTestsAndKeepsTheOtherInputs) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 300; ++Round) {
    const auto Factor = int64_t(Random() % 16 + 1);
    const auto Width = int64_t(Random() % 999 + 1);
    InputSpace Space = spaceOf(2);
    symbolic::Formulas &Code = Space.Code;
    const Formula Row =
        Code.apply(Operator::Multiply, Code.input(0), Code.constant(-Factor));
    Space.Tests.push_back({Code.sum(Code.input(1), Row), Range::only(0)});
    const Numbers Wanted{Width, Width * Factor};
    EXPECT_EQ(Space.repair({Width, 7}, only(1)).value_or(Trial()).Inputs,
              Wanted);
    EXPECT_FALSE(Space.repair({Width, Width * Factor + 1}, 0));
  }
}

TEST(Inputs, TestThatCannotBeComputedMayReject) {
  InputSpace Space = spaceOf(2);
  const Formula First = Space.Code.input(0);
  Space.Tests.push_back({Space.Code.unknown(First), Range::nonZero()});
  const Trial Tried = Space.evaluate({1, 1});
  EXPECT_TRUE(Space.accepts(Tried));
  EXPECT_TRUE(Space.surelyAccepts(Tried, only(1)));
  EXPECT_FALSE(Space.surelyAccepts(Tried, only(0)));
}

} // namespace
} // namespace cudatidy
