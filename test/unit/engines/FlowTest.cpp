// After a join, each thread must hold what its own path gave it.

#include "analysis/device/engine/Flow.h"
#include "gtest/gtest.h"
#include <random>

namespace cudatidy::device {
namespace {

constexpr unsigned Threads = 8;
constexpr RegionId Local = -1;

Flow holding(Guards Running, Value Held) {
  Flow Made;
  Made.Running = std::move(Running);
  Made.change(Local).write(0, 4, std::move(Held));
  return Made;
}

TEST(LocalObject, AWriteSpoilsOnlyTheCellsThatItOverlaps) {
  LocalObject Object;
  Object.fill(Value::known(0));
  Object.write(0, 8, Value::known(1));
  Object.write(8, 4, Value::known(2));
  Object.write(4, 4, Value::known(3));
  EXPECT_TRUE(Object.read(0, 4).IsVague);
  EXPECT_EQ(Object.read(4, 4).constant(), 3);
  EXPECT_EQ(Object.read(8, 4).constant(), 2);
  EXPECT_EQ(Object.read(12, 4).constant(), 0);
}

TEST(Flow, ACopyIsSharedUntilItIsChanged) {
  const Flow Original = holding(Always, Value::known(1));
  Flow Copy = Original;
  EXPECT_TRUE(Copy.shares(Local, Original));
  Copy.change(Local).write(0, 4, Value::known(2));
  EXPECT_EQ(Original.object(Local).read(0, 4).constant(), 1);
}

TEST(Flow, AJoinOnAFlagStaysUniformAndRemembersTheFlag) {
  Logic Facts;
  const Guard Flag = Facts.test(1, 0, 0);
  Flow Joined = holding(Flag, Value::known(5));
  EXPECT_EQ(Joined.join(Facts, holding(negate(Flag), Value::known(6))), 1U);
  EXPECT_EQ(Joined.Running, Always);
  const Value Held = Joined.object(Local).read(0, 4);
  EXPECT_TRUE(Held.isUniform());
  EXPECT_EQ(compare(Facts, Predicate::Equal, Held, Value::known(5), {}).Holds,
            Flag);
}

TEST(Flow, PointersIntoTwoRegionsJoinToAVagueOne) {
  Logic Facts;
  const Guard Flag = Facts.test(1, 0, 0);
  Flow Joined = holding(Flag, Value::startOf(1));
  Joined.join(Facts, holding(negate(Flag), Value::startOf(2)));
  const Value Held = Joined.object(Local).read(0, 4);
  EXPECT_TRUE(Held.IsVague);
  EXPECT_EQ(Held.Region, 0);
}

TEST(Flow, ThreadsThatAreGoneAddNothing) {
  Logic Facts;
  Flow Joined = holding(Always, Value::known(1));
  EXPECT_EQ(Joined.join(Facts, holding(Never, Value::vague())), 0U);
  EXPECT_EQ(Joined.object(Local).read(0, 4).constant(), 1);
}

// The threads part into arms, which write some cells and meet in any order.
TEST(FlowProperty, EachThreadKeepsItsOwnArmsValues) {
  constexpr unsigned Arms = 4, Cells = 6;
  auto ObjectOf = [](unsigned Cell) { return ~RegionId(Cell % 2); };
  for (unsigned Seed = 0; Seed < 500; ++Seed) {
    std::mt19937 Random(Seed);
    std::array<unsigned, Threads> ArmOf;
    for (unsigned &Arm : ArmOf)
      Arm = Random() % Arms;
    Flow Start;
    for (unsigned Cell = 0; Cell < 2; ++Cell)
      Start.change(ObjectOf(Cell)).fill(Value::known(0));
    std::vector<Flow> Parted(Arms, Start);
    std::array<std::array<int64_t, Cells>, Arms> Truth{};
    for (unsigned Arm = 0; Arm < Arms; ++Arm) {
      Parted[Arm].Running = Guards::generate(Threads, [&](unsigned Thread) {
        return ArmOf[Thread] == Arm ? Always : Never;
      });
      for (unsigned Writes = Random() % 4; Writes > 0; --Writes) {
        const unsigned Cell = Random() % Cells;
        Truth[Arm][Cell] = Random() % 100;
        Parted[Arm]
            .change(ObjectOf(Cell))
            .write(4 * Cell, 4, Value::known(Truth[Arm][Cell]));
      }
    }
    std::shuffle(Parted.begin(), Parted.end(), Random);
    Logic Facts;
    Flow Joined;
    for (Flow &Each : Parted)
      Joined.join(Facts, std::move(Each));
    ASSERT_EQ(Joined.Running, Always) << Seed;
    for (unsigned Cell = 0; Cell < Cells; ++Cell) {
      const Value Held = Joined.object(ObjectOf(Cell)).read(4 * Cell, 4);
      ASSERT_TRUE(Held.isKnown()) << Seed;
      for (unsigned Thread = 0; Thread < Threads; ++Thread)
        ASSERT_EQ(Held.Terms[Thread].Number, Truth[ArmOf[Thread]][Cell])
            << Seed;
    }
  }
}

// Under tests of unknowns, a variable that only holds 0 or 1 is a condition.
TEST(FlowProperty, AFlagThatArmsSetIsTheConditionOfThoseArms) {
  for (unsigned Seed = 0; Seed < 500; ++Seed) {
    std::mt19937 Random(Seed);
    Logic Facts;
    Guard Left = Always, Expected = Never;
    Flow Joined;
    for (unsigned Arm = 0; Arm < 5; ++Arm) {
      const Guard Taken =
          Arm == 4 ? Left : Facts.both(Left, Facts.test(Random() % 4, 0, 0));
      Left = Facts.both(Left, negate(Taken));
      const bool Sets = Random() % 2;
      if (Sets)
        Expected = Facts.either(Expected, Taken);
      Joined.join(Facts, holding(Taken, Value::known(Sets)));
    }
    ASSERT_EQ(Joined.Running, Always) << Seed;
    ASSERT_EQ(compare(Facts, Predicate::NotEqual,
                      Joined.object(Local).read(0, 4), {}, {})
                  .Holds,
              Expected)
        << Seed;
  }
}

} // namespace
} // namespace cudatidy::device
