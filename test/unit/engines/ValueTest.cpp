// Values must agree with plain arithmetic, whatever the unknowns are.

#include "analysis/device/engine/Conditions.h"
#include "gtest/gtest.h"
#include <random>

namespace cudatidy::device {
namespace {

constexpr unsigned Threads = 64;
constexpr NumberType Int{32, true}, Unsigned{32, false};

Value threadIndex() {
  return Value::of(Lanes<Term>::generate(Threads, Term::known));
}
Value unknown(unsigned Name) { return Value::symbol(mix(Name, 0)); }
Value calculate(Operation Which, const Value &A, int64_t B) {
  return device::calculate(Which, A, Value::known(B), Int);
}

TEST(Lanes, EqualItemsAreStoredOnce) {
  EXPECT_TRUE(Lanes<int>::generate(8, [](unsigned) { return 3; }).isUniform());
  const auto Late = Lanes<int>::generate(8, [](unsigned T) { return T / 7; });
  EXPECT_EQ(Late.width(), 8U);
  EXPECT_EQ(Late[6], 0);
  EXPECT_EQ(Late[7], 1);
  EXPECT_TRUE(zipWith(std::minus<>(), Late, Late).isUniform());
}

TEST(Value, KnownNumbersWrapInTheirType) {
  const Value Before = device::calculate(Operation::Subtract, threadIndex(),
                                         Value::known(1), Unsigned);
  EXPECT_EQ(Before.Terms[0].Number, UINT32_MAX);
  EXPECT_EQ(convert(Before, Unsigned, Int).Terms[0].Number, -1);
}

TEST(Value, AWarpSharesTheQuotientOfItsGlobalIndex) {
  const Value Index =
      add(multiply(unknown(1), Value::known(256)), threadIndex());
  const Value Warp = calculate(Operation::Divide, Index, 32);
  EXPECT_EQ(Warp.Terms[0], Warp.Terms[31]);
  EXPECT_FALSE(Warp.Terms[31] == Warp.Terms[32]);
  const Value Lane = calculate(Operation::And, Index, 31);
  ASSERT_TRUE(Lane.isKnown());
  EXPECT_EQ(Lane.Terms[37].Number, 5);
}

TEST(Value, ADivisionByZeroIsUnknown) {
  EXPECT_FALSE(calculate(Operation::Divide, Value::known(1), 0).isKnown());
}

TEST(Value, VaguenessAndTaintsSpread) {
  const Value Sum = add(Value::vague(), Value::known(1).taintedBy(7));
  EXPECT_TRUE(Sum.IsVague);
  EXPECT_EQ(Sum.Tainted[0], 7U);
}

TEST(Value, APointerKeepsItsRegion) {
  const Value Element = addScaled(Value::startOf(3), threadIndex(), 4);
  EXPECT_EQ(Element.Region, 3);
  EXPECT_EQ(subtract(Element, Value::startOf(3)).Region, 0);
  EXPECT_TRUE(subtract(Element, Value::startOf(4)).IsVague);
}

TEST(Value, AStepBackwardsKeepsItsMultiple) {
  const Value Row = multiply(unknown(1), Value::known(12));
  EXPECT_EQ(addScaled(Row, unknown(2), -4).Multiple, 4U);
}

/// An expression as the engine holds it, and its true result in each thread for
/// some choices of the unknowns.
struct Sample {
  static constexpr unsigned Choices = 4;
  Value Held;
  std::array<std::array<int64_t, Threads>, Choices> Truth;
};

/// Makes expressions that are never negative and never wrap, as the engine
/// assumes of unknowns.
class Sampler {
public:
  explicit Sampler(unsigned Seed) : Random(Seed) {
    for (auto &Choice : Unknowns)
      for (int64_t &Each : Choice)
        Each = Random() % 100;
  }

  Sample make(unsigned Depth) {
    if (Depth == 0)
      return leaf();
    constexpr Operation Operations[] = {
        Operation::Add,       Operation::Add,       Operation::Multiply,
        Operation::Divide,    Operation::Remainder, Operation::ShiftRight,
        Operation::ShiftLeft, Operation::And,       Operation::Xor,
        Operation::Minimum};
    const Operation Which = Operations[Random() % std::size(Operations)];
    const Sample Left = make(Depth - 1);
    const bool IsShift =
        Which == Operation::ShiftLeft || Which == Operation::ShiftRight;
    const bool Divides =
        Which == Operation::Divide || Which == Operation::Remainder;
    const Sample Right = IsShift   ? constant(Random() % 6)
                         : Divides ? constant()
                                   : make(Random() % Depth);
    return tabulate(device::calculate(Which, Left.Held, Right.Held),
                    [&](unsigned Choice, unsigned Thread) {
                      return *symbolic::compute(
                          Which, Left.Truth[Choice][Thread],
                          Right.Truth[Choice][Thread], {});
                    });
  }

private:
  template <typename Function>
  static Sample tabulate(Value Held, Function Truth) {
    Sample Made{std::move(Held), {}};
    for (unsigned Choice = 0; Choice < Sample::Choices; ++Choice)
      for (unsigned Thread = 0; Thread < Threads; ++Thread)
        Made.Truth[Choice][Thread] = Truth(Choice, Thread);
    return Made;
  }
  static Sample constant(int64_t Number) {
    return tabulate(Value::known(Number),
                    [=](unsigned, unsigned) { return Number; });
  }
  Sample constant() {
    constexpr int64_t Common[] = {1, 2, 3, 4, 7, 8, 31, 32, 64};
    return constant(Common[Random() % std::size(Common)]);
  }
  Sample leaf() {
    const unsigned Kind = Random() % 4;
    if (Kind < 2)
      return tabulate(unknown(Kind), [&](unsigned Choice, unsigned) {
        return Unknowns[Choice][Kind];
      });
    return Kind == 2 ? constant()
                     : tabulate(threadIndex(),
                                [](unsigned, unsigned T) { return T; });
  }

  std::mt19937 Random;
  std::array<std::array<int64_t, 2>, Sample::Choices> Unknowns;
};

TEST(ValueProperty, WhatATermClaimsIsTrue) {
  for (unsigned Seed = 0; Seed < 2000; ++Seed) {
    const auto [Held, Truths] = Sampler(Seed).make(3);
    for (const auto &Truth : Truths)
      for (unsigned Thread = 0; Thread < Threads; ++Thread) {
        const Term Own = Held.Terms[Thread];
        const int64_t Rest = Truth[Thread] - Own.Number;
        ASSERT_EQ(Own.isKnown() ? Rest : Rest % Held.Multiple, 0)
            << "seed " << Seed;
        // Equal unknown parts stand for equal numbers.
        const unsigned Other = Thread / 2;
        if (Own.unknownPart() == Held.Terms[Other].unknownPart())
          ASSERT_EQ(Rest, Truth[Other] - Held.Terms[Other].Number)
              << "seed " << Seed;
      }
  }
}

TEST(ValueProperty, ADecidedComparisonIsTrue) {
  unsigned Decided = 0;
  for (unsigned Seed = 0; Seed < 2000; ++Seed) {
    Sampler Samples(Seed);
    const Sample A = Samples.make(2), B = Samples.make(1);
    const auto Which = Predicate(Seed % 6);
    Logic Facts;
    const Guards Holds = compare(Facts, Which, A.Held, B.Held, {}).Holds;
    for (unsigned Thread = 0; Thread < Threads; ++Thread) {
      if (!isDecided(Holds[Thread]))
        continue;
      ++Decided;
      for (unsigned Choice = 0; Choice < Sample::Choices; ++Choice)
        ASSERT_EQ(Holds[Thread] == Always,
                  symbolic::holds(Which, A.Truth[Choice][Thread],
                                  B.Truth[Choice][Thread], {}))
            << "seed " << Seed;
    }
  }
  EXPECT_GT(Decided, 10'000U);
}

TEST(Condition, ALengthInWholeBlocksCannotSplitOne) {
  Logic Facts;
  const Value Length = unknown(1);
  auto Below = [&](const Value &Bound) {
    return compare(Facts, Predicate::Less, threadIndex(), Bound, Int).Holds;
  };
  EXPECT_FALSE(Below(Length).isUniform());
  EXPECT_TRUE(Below(multiply(Length, Value::known(Threads))).isUniform());
}

TEST(Condition, SurvivesBeingStoredInAVariable) {
  Logic Facts;
  const Condition Test =
      compare(Facts, Predicate::Less, threadIndex(), unknown(1), Int);
  EXPECT_EQ(
      compare(Facts, Predicate::NotEqual, valueOf(Facts, Test), {}, Int).Holds,
      Test.Holds);
}

} // namespace
} // namespace cudatidy::device
