// Decision diagrams must agree with truth tables.

#include "analysis/device/engine/Logic.h"
#include "gtest/gtest.h"
#include <random>

namespace cudatidy::device {
namespace {

TEST(Logic, ThreadsThatMeetAgainHaveTheirOldCondition) {
  Logic Facts;
  const Guard Before = Facts.test(1, 0, 0), Test = Facts.test(3, 5, 0);
  EXPECT_EQ(
      Facts.either(Facts.both(Before, Test), Facts.both(Before, negate(Test))),
      Before);
}

TEST(Logic, BoundsOnOneUnknownMustAgree) {
  Logic Facts;
  const Guard AtMost3 = Facts.test(1, 3, 0), AtMost4 = Facts.test(1, 4, 0);
  const Guard Is4 = Facts.test(1, 4, Logic::OnEquality);
  const Guard Between = Facts.both(AtMost4, negate(AtMost3));
  EXPECT_FALSE(Facts.isPossible(Facts.both(AtMost3, negate(AtMost4))));
  EXPECT_TRUE(Facts.isPossible(Between));
  EXPECT_FALSE(Facts.isPossible(Facts.both(Between, negate(Is4))));
}

TEST(Logic, AnAssumptionDoesNotReachBack) {
  Logic Facts;
  const Guard Test = Facts.test(1, 0, 0), Earlier = Facts.assumed();
  Facts.assume(negate(Test));
  EXPECT_FALSE(Facts.isPossible(Test));
  EXPECT_TRUE(Facts.isPossible(Test, Earlier));
}

TEST(Logic, NothingVagueOrImpossibleIsAssumed) {
  Logic Facts;
  Facts.assume(Facts.vague());
  Facts.assume(Never);
  EXPECT_EQ(Facts.assumed(), Always);
}

TEST(Logic, OnlyAnEqualityIsSelective) {
  Logic Facts;
  const Guard Equal = Facts.test(1, 7, Logic::OnEquality);
  EXPECT_TRUE(Facts.isSelective(Equal));
  EXPECT_FALSE(Facts.isSelective(negate(Equal)));
  EXPECT_FALSE(Facts.isSelective(Facts.test(3, 7, 0)));
}

TEST(Logic, TheCheckersGetWorkOfTheirOwn) {
  Logic Facts;
  const Guard A = Facts.test(1, 0, 0), B = Facts.test(3, 0, 0);
  while (!Facts.isExhausted())
    Facts.test(1, 0, 0);
  EXPECT_FALSE(Facts.isPossible(Facts.both(A, B)));
  Facts.releaseReserve();
  EXPECT_TRUE(Facts.isPossible(Facts.both(A, B)));
}

/// A condition, with a bit for each of 64 cases in which it holds.
struct Formula {
  Guard Diagram;
  uint64_t Table;
};

template <typename Function> uint64_t tableOf(Function Holds) {
  uint64_t Table = 0;
  for (unsigned Case = 0; Case < 64; ++Case)
    Table |= uint64_t(Holds(Case)) << Case;
  return Table;
}

void combineAtRandom(Logic &Facts, std::mt19937 &Random,
                     std::vector<Formula> &All) {
  auto Pick = [&] {
    const Formula Some = All[Random() % All.size()];
    return Random() % 2 ? Some : Formula{negate(Some.Diagram), ~Some.Table};
  };
  while (All.size() < 60) {
    const Formula A = Pick(), B = Pick();
    All.push_back(
        Random() % 2
            ? Formula{Facts.both(A.Diagram, B.Diagram), A.Table & B.Table}
            : Formula{Facts.either(A.Diagram, B.Diagram), A.Table | B.Table});
  }
}

/// Formulas over six independent flags.
std::vector<Formula> overFlags(Logic &Facts, unsigned Seed) {
  std::mt19937 Random(Seed);
  std::vector<Formula> All;
  All.reserve(6);
  for (unsigned Flag = 0; Flag < 6; ++Flag)
    All.push_back({Facts.test(2 * Flag + 1, 0, 0),
                   tableOf([=](unsigned Case) { return Case >> Flag & 1; })});
  combineAtRandom(Facts, Random, All);
  return All;
}

TEST(LogicProperty, EqualConditionsAreEqualNumbers) {
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    Logic Facts;
    const std::vector<Formula> All = overFlags(Facts, Seed);
    for (const Formula &A : All)
      for (const Formula &B : All) {
        ASSERT_EQ(A.Diagram == B.Diagram, A.Table == B.Table) << Seed;
        ASSERT_EQ(Facts.implies(A.Diagram, B.Diagram), !(A.Table & ~B.Table))
            << Seed;
      }
  }
}

TEST(LogicProperty, SimplifyingChangesNothingWhereTheGivenHolds) {
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    Logic Facts;
    const std::vector<Formula> All = overFlags(Facts, Seed);
    for (const Formula &A : All)
      for (const auto [Given, Table] : All)
        ASSERT_EQ(Facts.both(Facts.simplify(A.Diagram, Given), Given),
                  Facts.both(A.Diagram, Given))
            << Seed;
  }
}

// The bounds lie from 1 to 6, so values from 0 to 7 show every case.
TEST(LogicProperty, AConditionIsPossibleIfSomeValuesMakeItHold) {
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    std::mt19937 Random(Seed);
    Logic Facts;
    std::vector<Formula> All;
    while (All.size() < 6) {
      const unsigned Unknown = Random() % 2, Bound = 1 + Random() % 6;
      const bool IsEquality = Random() % 3 == 0;
      All.push_back({Facts.test(2 * Unknown + 1, Bound,
                                IsEquality ? Logic::OnEquality : 0),
                     tableOf([=](unsigned Case) {
                       const unsigned Number = Unknown ? Case / 8 : Case % 8;
                       return IsEquality ? Number == Bound : Number <= Bound;
                     })});
    }
    combineAtRandom(Facts, Random, All);
    for (const Formula &Each : All)
      ASSERT_EQ(Facts.isPossible(Each.Diagram), Each.Table != 0) << Seed;
  }
}

} // namespace
} // namespace cudatidy::device
