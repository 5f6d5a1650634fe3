// Holds ranges, terms and assumptions against plain integers.

#include "analysis/symbolic/Assumptions.h"
#include "gtest/gtest.h"
#include <random>

namespace cudatidy::symbolic {
namespace {

constexpr int64_t Reach = 12;
constexpr int Trials = 300;

class Symbolic : public testing::Test {
protected:
  int64_t number() {
    return static_cast<int64_t>(Random() % (2 * Reach + 1)) - Reach;
  }

  Range range() {
    Range Made(1, 0);
    for (int Part = 0; Part < 3; ++Part) {
      const int64_t Low = number();
      Made = Made | Range(Low, number());
    }
    return Made;
  }

  /// A test of \p X, or of a multiple, that is true if it is \p Actual.
  void learn(Assumptions &Known, Value X, int64_t Actual) {
    const int64_t Factor = number() / 4, Added = number(), Bound = number();
    const Value Scaled = T.add(T.integer(Added), X, Factor);
    const int64_t Result = Added + Actual * Factor;
    if (Random() % 2)
      EXPECT_TRUE(
          Known.assume(T.less(Scaled, T.integer(Bound)), Result < Bound));
    else
      EXPECT_TRUE(
          Known.assume(T.equal(Scaled, T.integer(Bound)), Result == Bound));
  }

  std::mt19937 Random{1}; // NOLINT(bugprone-random-generator-seed)
  Terms T;
};

TEST_F(Symbolic, RangesAreSets) {
  for (int Trial = 0; Trial < Trials; ++Trial) {
    const Range A = range(), B = range();
    for (int64_t X = -Reach - 1; X <= Reach + 1; ++X) {
      EXPECT_EQ((A & B).contains(X), A.contains(X) && B.contains(X));
      EXPECT_EQ((A | B).contains(X), A.contains(X) || B.contains(X));
      EXPECT_NE((~A).contains(X), A.contains(X));
    }
    EXPECT_EQ(~~A, A);
  }
}

TEST_F(Symbolic, ScaledRangeHoldsEveryResult) {
  for (int Trial = 0; Trial < Trials; ++Trial) {
    const int64_t X = number(), Y = number(), Factor = number();
    const Range A = range() | Range::only(X), B = range() | Range::only(Y);
    EXPECT_TRUE(A.scaled(Factor, B).contains(X * Factor + Y));
  }
}

TEST_F(Symbolic, EqualSumsAreOneTerm) {
  const Value X = T.symbol(), Y = T.symbol();
  EXPECT_EQ(T.add(X, Y), T.add(Y, X));
  EXPECT_EQ(T.subtract(T.add(X, Y), Y), X);
  EXPECT_EQ(T.add(X, X), T.multiply(X, T.integer(2)));
  EXPECT_EQ(T.subtract(X, X), T.integer(0));
}

TEST_F(Symbolic, ContradictionEndsAPath) {
  const Value X = T.symbol();
  Assumptions Known;
  ASSERT_TRUE(Known.assume(T.less(X, T.integer(3)), true));
  EXPECT_EQ(Known.truth(T.less(X, T.integer(5))), true);
  EXPECT_FALSE(Known.assume(T.less(T.integer(7), X), true));
}

TEST_F(Symbolic, TrueAssumptionsKeepTheActualValue) {
  for (int Trial = 0; Trial < Trials; ++Trial) {
    const Value X = T.symbol();
    const int64_t Actual = number();
    Assumptions Known;
    for (int Fact = 0; Fact < 5; ++Fact)
      learn(Known, X, Actual);
    EXPECT_TRUE(Known.rangeOf(X).contains(Actual));
  }
}

TEST_F(Symbolic, JoinAllowsWhatEitherPathDid) {
  for (int Trial = 0; Trial < Trials; ++Trial) {
    const Value X = T.symbol();
    const int64_t OnFirst = number(), OnSecond = number();
    Assumptions First, Second;
    for (int Fact = 0; Fact < 3; ++Fact) {
      learn(First, X, OnFirst);
      learn(Second, X, OnSecond);
    }
    First.join(Second, T);
    EXPECT_TRUE(First.rangeOf(X).contains(OnFirst));
    EXPECT_TRUE(First.rangeOf(X).contains(OnSecond));
  }
}

} // namespace
} // namespace cudatidy::symbolic
