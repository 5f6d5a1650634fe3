// Properties of what is stored and read back: baselines, JSON and identities.

#include "driver/Shards.h"
#include "driver/baseline/BaselineFile.h"
#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "test/unit/report/Testing.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::testing {

static constexpr StringRef Awkward[] = {
    "a",    "/",  " ",    "\t",   "\n", "\r", "\"", "\\",      "\\x41",
    "%",    "::", "\x1B", "#",    "{",  "}",  "[",  "<<<<<<<", "\xFF",
    "\xE4", "中", "-1",   "null", "](", ",",  "😀", "\u202E",  {"\0", 1}};

static Report randomReport(Dice &Roll) {
  auto Text = [&] { return Roll.text(Awkward, 4); };
  auto Place = [&] {
    const unsigned Line = Roll.below(9) + 1, Column = Roll.below(3) + 1;
    return Span{Text(), {Line, Column, 1, Line * 80}, {Line, 5, 5, Line * 81}};
  };
  auto Said = [&] {
    return Message{Place(), Text(), Fix(Roll.below(2), {Place(), Text()})};
  };
  Report Out;
  for (unsigned Left = Roll.below(4); Left > 0; --Left) {
    Out.Findings.push_back({Text(),
                            Roll.below(2) == 0,
                            Text(),
                            Said(),
                            {Said()},
                            {Severity(Roll.below(3))},
                            {Text(), Text(), "0a", "1b"},
                            Text()});
    Out.Failures.push_back({Text(), Place(), Text(), Text()});
    Out.GivenUpOn.push_back({Place(), Text()});
    Out.LeftOut.push_back({Text(), Text(), Roll.below(2) == 0});
    Out.Functions.push_back({Text(),
                             Roll.below(9),
                             Text(),
                             Roll.below(2) == 0,
                             Roll.below(2) == 0,
                             {{Text(), Roll.below(9), Text()}}});
    Out.Covered.insert(Text());
    Out.Units.insert(Text());
    Out.KnownFailures.insert(Text());
  }
  return Out;
}

static std::string printed(void (*Print)(const Report &, raw_ostream &),
                           const Report &All) {
  std::string Text;
  raw_string_ostream Out(Text);
  Print(All, Out);
  return Text;
}

static std::string damaged(std::string Text, Dice &Roll) {
  const size_t At = Roll.below(Text.size());
  if (Roll.below(8) == 0)
    return Text.substr(0, At);
  return Text.replace(At, Roll.below(4), Roll.text(Awkward, 2));
}

static void everyFormatStaysWellFormed(const Report &All) {
  for (const auto Print : {printJson, printSarif, printGitLab})
    expect(expectedToOptional(json::parse(printed(Print, All))).has_value());
  const std::string Commands = printed(printGitHub, All);
  expect(StringRef(Commands).count('\n') ==
         All.Findings.size() + All.Failures.size() + All.GivenUpOn.size() +
             All.LeftOut.size() + All.Caveats.size() + All.IsInterrupted +
             !extentsText(All).empty());
  expect(json::isUTF8(Commands) &&
         Commands.find_first_of("\r\x1B") == std::string::npos);
}

static void jsonIsReadBackOrRefused() {
  Dice Roll;
  size_t Refused = 0;
  for (int Round = 0; Round < 200; ++Round) {
    const Report Written = randomReport(Roll);
    everyFormatStaysWellFormed(Written);
    const std::string Text = printed(printJson, Written);
    expect(printed(printJson, cantFail(parseJson(Text))) == Text);
    for (int Try = 0; Try < 5; ++Try)
      if (const auto Read = expectedToOptional(parseJson(damaged(Text, Roll))))
        everyFormatStaysWellFormed(*Read);
      else
        ++Refused;
  }
  expect(Refused > 0);
  expect(errorToBool(parseJson(std::string(1 << 20, '[')).takeError()));
}

static void baselineIsReadBackOrRefused() {
  Dice Roll;
  size_t Refused = 0;
  for (int Round = 0; Round < 500; ++Round) {
    const baseline::Baseline Written = baseline::baselineOf(randomReport(Roll));
    const std::string Text = baseline::format(Written);
    const baseline::Baseline Read = cantFail(baseline::parse(Text));
    expect(baseline::format(Read) == Text && json::isUTF8(Text));
    expect(Read.Failures == Written.Failures &&
           Read.Findings.size() == Written.Findings.size());
    for (int Try = 0; Try < 5; ++Try)
      Refused += errorToBool(baseline::parse(damaged(Text, Roll)).takeError());
  }
  expect(Refused > 0);
}

static void identityIgnoresLayout() {
  constexpr StringRef Tokens[] = {"f", "if", "for", "else",  "(", ")",
                                  "{", "}",  ";",   "\"s\"", "1"};
  constexpr StringRef Gaps[] = {" ",  "\n",         "\r\n",
                                "\t", "/* \xE9 */", "// c\n"};
  Dice Roll;
  for (int Round = 0; Round < 500; ++Round) {
    std::string Plain, Spread;
    SmallVector<std::pair<unsigned, unsigned>> Offsets;
    for (int I = 0; I < 30; ++I) {
      const StringRef Token = Tokens[Roll.below(std::size(Tokens))];
      Plain += ' ';
      Spread += ' ' + Roll.text(Gaps, 2);
      Offsets.emplace_back(Plain.size(), Spread.size());
      Plain += Token;
      Spread += Token;
    }
    const StatementIndex One(Plain), Other(Spread);
    for (const auto &[InPlain, InSpread] : Offsets) {
      const Identity A = One.identify(InPlain), B = Other.identify(InSpread);
      expect(std::tie(A.Function, A.Code, A.Before, A.After) ==
             std::tie(B.Function, B.Code, B.Before, B.After));
    }
  }
}

static void anyTextHasStatements() {
  constexpr StringRef Pieces[] = {"#",  "if",   "else", "endif", "define", " ",
                                  "\n", "\\\n", "{",    "}",     "f(",     ")",
                                  "\"", "/*",   "\xFF", "R\"(",  {"\0", 1}};
  Dice Roll;
  for (int Round = 0; Round < 2000; ++Round) {
    const SourceText Text(Roll.text(Pieces, 20));
    const unsigned Offset = Roll.below(Text.bytes().size() + 2);
    expect(Text.statements().at(Offset).Begin <= Offset);
    expect(unescaped(printable(Text.bytes(), "\\")) == Text.bytes());
  }
}

static void shardsAreEvenAndStable() {
  constexpr unsigned Count = 7;
  std::map<std::string, unsigned> Before;
  for (size_t Size = 1; Size < 60; ++Size) {
    // Each size is tried in a checkout of its own.
    const Workspace Files("/checkout" + std::to_string(Size));
    std::vector<project::Job> All;
    All.reserve(Size);
    for (size_t I = 0; I < Size; ++I)
      All.push_back({Files.pathOf(std::to_string(I) + ".cu")});
    std::map<std::string, unsigned> Now;
    for (unsigned Index = 1; Index <= Count; ++Index) {
      const auto Part = driver::jobsOfShard(All, {Index, Count}, Files);
      expect(Part.size() - Size / Count <= 1);
      for (const project::Job &Each : Part)
        expect(Now.emplace(Files.nameOf(Each.File), Index).second);
    }
    expect(Now.size() == Size);
    expect(count_if(Before, [&](const auto &Entry) {
             return Now[Entry.first] != Entry.second;
           }) < Count);
    Before = Now;
  }
}

void testStoredFormats() {
  jsonIsReadBackOrRefused();
  baselineIsReadBackOrRefused();
  identityIgnoresLayout();
  anyTextHasStatements();
  shardsAreEvenAndStable();
}

} // namespace cudatidy::testing
