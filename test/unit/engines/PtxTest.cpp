#include "analysis/models/ptx/Program.h"
#include <gtest/gtest.h>
#include <random>

namespace cudatidy::ptx {
namespace {

TEST(Ptx, ReadsPredicatesOperandsAndLabels) {
  const Program Read =
      parse("{ .reg .pred p; // a comment; with a semicolon\n"
            "again%=: @!p ld.shared::cta.v2.u32 {%0, %1}, [%2+0x10];"
            "@p bra.uni again%=; }");
  ASSERT_EQ(Read.Code.size(), 2U);
  const Instruction &Load = Read.Code[0];
  EXPECT_EQ(Load.Does, Op::Load);
  EXPECT_TRUE(Load.has("shared"));
  EXPECT_EQ(Load.countAfter('v'), 2U);
  EXPECT_TRUE(Load.Predicate && Load.Predicate->IsNegated);
  EXPECT_EQ(Load.Operands[0].Parts[1].Number, 1);
  EXPECT_EQ(Load.Operands[1].Parts[0].Parts[1].Number, 16);
  EXPECT_TRUE(Read.HasLoop);
  EXPECT_EQ(Read.Code[1].Target, 0U);
}

TEST(Ptx, TakesTheLongestNameThatItKnows) {
  EXPECT_EQ(lookUp("cp.async.bulk.commit_group", 0), Op::Commit);
  EXPECT_EQ(lookUp("cp.async.bulk.prefetch.L2.global", 2), Op::Nothing);
  EXPECT_EQ(lookUp("st.async.weak.shared::cluster.b32", 3), Op::Unknown);
  EXPECT_EQ(lookUp("addx.u32", 3), Op::Unknown);
  EXPECT_EQ(lookUp("add.u32", 2), Op::Unknown);
}

TEST(Ptx, AnyTextGivesInstructionsThatHaveTheirOperands) {
  const StringRef Pieces[] = {"bra",       "add.s32",
                              "ld.v4.u64", "%0",
                              "%%tid.x",   "L",
                              "L:",        "@",
                              "!",         "{",
                              "}",         "[",
                              "]",         ",",
                              ";",         "+",
                              "-",         "|",
                              "//",        "/*",
                              "*/",        "\n",
                              " ",         ".reg",
                              "0x",        "99999999999999999999",
                              "::",        "\xff"};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 20000; ++Round) {
    std::string Text;
    for (unsigned Count = Random() % 24; Count > 0; --Count)
      Text += Pieces[Random() % std::size(Pieces)];
    const Program Read = parse(Text);
    for (const Instruction &Each : Read.Code) {
      ASSERT_LE(Each.Target, Read.Code.size()) << Text;
      ASSERT_TRUE(Each.Does != Op::Add || Each.Operands.size() >= 3) << Text;
      for (const Operand &Given : Each.Operands)
        ASSERT_TRUE(Given.Is < Operand::Sum || !Given.Parts.empty()) << Text;
    }
  }
}

} // namespace
} // namespace cudatidy::ptx
