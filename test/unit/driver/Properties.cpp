// Holds the driver's parsers to their properties on seeded random input.

#include "analysis/cache/Bytes.h"
#include "driver/lint/ResultFields.h"
#include "driver/nvcc/Spelling.h"
#include "driver/nvcc/Translate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <random>

using namespace llvm;
using namespace cudatidy;

namespace {

using Words = std::vector<std::string>;

class Properties {
public:
  Properties(unsigned Seed, StringRef Folder)
      : Seed(Seed), Random(Seed), Folder(Folder) {}

  void macrosSurviveEverySpelling();
  void anyCommandGivesASafeOne();
  void respellingKeepsPlaces();
  void bytesRoundTripOrFail();

private:
  size_t below(size_t Bound) { return Random() % Bound; }
  std::string pick(ArrayRef<StringRef> From) {
    return From[below(From.size())].str();
  }
  std::string some(size_t Most, ArrayRef<StringRef> From);
  std::string quoted(StringRef Word);
  Words inOptionsFile(const Words &Inner);
  Words spellMacros(const Words &Macros);
  Words translated(const Words &Line) const {
    return nvcc::translate({Folder, "a.cu", Line, ""}).Command.CommandLine;
  }
  void require(bool Holds, const Twine &What) const;

  unsigned Seed;
  std::mt19937 Random;
  std::string Folder;
  unsigned Files = 0;
};

} // namespace

void Properties::require(bool Holds, const Twine &What) const {
  if (!Holds)
    reportFatalUsageError("seed " + Twine(Seed) + ": " + What);
}

std::string Properties::some(size_t Most, ArrayRef<StringRef> From) {
  std::string Text;
  for (size_t Left = below(Most + 1); Left > 0; --Left)
    Text += pick(From);
  return Text;
}

/// One of the ways in which a shell, or an options file, holds \p Word.
std::string Properties::quoted(StringRef Word) {
  const std::string Quote = pick({"", "\"", "'"});
  std::string Text = Quote;
  for (const char Each : Word) {
    if (Each == '\\' ||
        (Quote.empty() ? StringRef(" \t\"'").contains(Each) : Each == Quote[0]))
      Text += '\\';
    Text += Each;
  }
  return Text + Quote;
}

Words Properties::inOptionsFile(const Words &Inner) {
  const std::string Name = "options " + std::to_string(Files++);
  std::error_code Failed;
  raw_fd_ostream Out(Folder + "/" + Name, Failed);
  Out << pick({"", "\xEF\xBB\xBF"});
  for (const std::string &Word : Inner)
    Out << quoted(Word) << pick({" ", "\n", "\r\n", " \t "});
  if (below(2))
    return {pick({"--options-file", "-optf"}), Name};
  return {pick({"--options-file=", "-optf=", "@"}) + Name};
}

Words Properties::spellMacros(const Words &Macros) {
  Words Line;
  if (below(4) == 0) {
    // A comma outside quotes would split the list, so the value has none.
    Words Host;
    for (const std::string &Macro : Macros)
      Host.push_back(quoted("-D" + Macro));
    if (none_of(Macros, [](StringRef Macro) { return Macro.contains('"'); }))
      return {pick({"-Xcompiler", "--compiler-options"}),
              "-fPIC " + join(Host, pick({",", " "}))};
  }
  if (below(2))
    Line = {pick({"-D", "--define-macro"}), join(Macros, ",")};
  else
    Line = {pick({"-D", "-D=", "--define-macro="}) + join(Macros, ",")};
  while (below(3) == 0)
    Line = inOptionsFile(Line);
  return Line;
}

void Properties::macrosSurviveEverySpelling() {
  Words Line = {pick({"nvcc", "/opt/my cuda/bin/nvcc"})}, Expected, Found;
  for (size_t Group = below(5); Group > 0; --Group) {
    Words Macros(1 + below(3));
    for (std::string &Macro : Macros)
      Macro = "M" + std::to_string(below(100)) + "=" +
              some(5, {"a", " ", "'", "=", "\\n", "é", "-I", "$", "\"x, y\""});
    append_range(Expected, Macros);
    append_range(Line, spellMacros(Macros));
    append_values(Line, pick({"-Xptxas", "-o", "-ccbin"}), "-DM=not a macro");
  }
  const Words Result = translated(Line);
  for (size_t I = 1; I < Result.size(); ++I)
    if (Result[I - 1] == "-D")
      Found.push_back(Result[I]);
  require(Found == Expected, join(Line, "|") + " gave " + join(Found, "|"));
}

void Properties::anyCommandGivesASafeOne() {
  Words Line = {pick({"nvcc", "clang++", "g++", "ccache", ""})};
  for (size_t Left = below(12); Left > 0; --Left)
    Line.push_back(some(3, {"-", "=", ",", "\"", "\\", "@", " ", "-Xcompiler",
                            "-Xclang", "-Wp,", "-arch", "sm_", "99999999999",
                            "-gencode", "-x", "-std", "-optf", "-isystem"}) +
                   pick({"", "", "-fplugin=a.so", "-load"}));
  const Words Result = translated(Line);
  require(Result.back() == Folder + "/a.cu", join(Line, "|"));
  require(none_of(Result,
                  [](StringRef Word) {
                    return Word.starts_with("-fplugin") || Word == "-load" ||
                           Word.starts_with("-Wp,") || Word.starts_with("@");
                  }),
          join(Line, "|"));
}

void Properties::respellingKeepsPlaces() {
  const std::string Text =
      some(40, {"k",   "<",        "<<",       ">",        ">>",   " ",
                "\n",  "\r\n",     "(",        ")",        ";",    ":",
                "asm", "\"r\"",    "\"%tid\"", "\"",       "\\\n", "/*c*/",
                "//",  "__NVCC__", "k << <1",  "1 >> > (", "\xFF"});
  const std::string Result = nvcc::respellSource(Text).value_or(Text);
  require(Result.size() == Text.size(), Text);
  for (size_t I = 0; I < Text.size(); ++I)
    require((Text[I] == '\n') == (Result[I] == '\n') &&
                (Text[I] == '*') == (Result[I] == '*'),
            Text);
}

void Properties::bytesRoundTripOrFail() {
  lint::Result Original;
  for (size_t Left = below(4); Left > 0; --Left)
    Original.Findings.push_back(
        {some(3, {"a", "\xFF", StringRef("\0", 1)}),
         below(2) == 0,
         {{"file", static_cast<unsigned>(Random())}, some(200, {"text"})}});
  std::string Bytes = cache::toBytes(Original);
  const auto Again = cache::fromBytes<lint::Result>(Bytes);
  require(Again && cache::toBytes(*Again) == Bytes, "no round trip");
  require(!cache::fromBytes<lint::Result>(Bytes.substr(0, below(Bytes.size()))),
          "read a truncated result");
  // Whatever this reads, it must stay within the bytes.
  Bytes[below(Bytes.size())] = static_cast<char>(Random());
  cache::fromBytes<lint::Result>(Bytes);
}

int main(int Argc, char **Argv) {
  const unsigned Seeds = Argc > 2 ? std::stoul(Argv[2]) : 2000;
  for (unsigned Seed = 0; Argc > 1 && Seed < Seeds; ++Seed) {
    Properties Round(Seed, Argv[1]);
    Round.macrosSurviveEverySpelling();
    Round.anyCommandGivesASafeOne();
    Round.respellingKeepsPlaces();
    Round.bytesRoundTripOrFail();
  }
  return Argc > 1 ? 0 : 2;
}
