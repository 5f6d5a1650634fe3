// Fixing, with a stand-in for the checks that reports words and replaces them.

#include "driver/fix/Diff.h"
#include "driver/fix/Fixer.h"
#include "driver/nvcc/Tree.h"
#include "driver/report/Describe.h"
#include "driver/report/FileAccess.h"
#include "test/unit/report/Testing.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::testing {

static void put(StringRef Name, StringRef Bytes) {
  cantFail(replaceFile(Name, Bytes));
}

static std::string contentOf(StringRef Name) {
  return cantFail(readInput(Name));
}

static bool hasDrafts() {
  std::error_code Failed;
  for (sys::fs::directory_iterator Each(".", Failed), End; Each != End;
       Each.increment(Failed))
    if (StringRef(Each->path()).ends_with(".tmp"))
      return true;
  return false;
}

namespace {

struct Rule {
  std::string Word;
  std::optional<std::string> Replacement;
  bool OnNote = false;
};

/// One main file for each of Names. A file with "SYNTAX" in it does not parse.
struct Project : fix::Reporter {
  Project(std::vector<std::string> Names, std::vector<Rule> Rules,
          fix::Choice Wanted = {})
      : Names(std::move(Names)), Rules(std::move(Rules)),
        Fixes(Files, Wanted, *this) {}

  lint::Result analyse(const std::string &Path, const SourceText &Text) const;
  Expected<Report> report() override { return reportOn(Names); }
  Expected<Report>
  reportOnReaders(const std::set<std::string> &Edited) override {
    return reportOn(to_vector(Edited));
  }
  bool isInProject(StringRef) override { return true; }
  Report reportOn(ArrayRef<std::string> Units);
  Report plan() { return cantFail(Fixes.run(reportOn(Names))); }
  /// Returns the number of findings that are left.
  size_t fix() {
    const Report Left = plan();
    expect(Fixes.write());
    return Left.Findings.size();
  }

  std::vector<std::string> Names;
  std::vector<Rule> Rules;
  Workspace Files{nvcc::realPath(".")};
  fix::Fixer Fixes;
};

} // namespace

lint::Result Project::analyse(const std::string &Path,
                              const SourceText &Text) const {
  lint::Result Out;
  Out.Sources = {{Path, Text.hash()}};
  if (Text.bytes().contains("SYNTAX"))
    Out.Failures = {{Path, {Path}, "syntax error"}};
  for (const auto &[Word, Replacement, OnNote] : Rules)
    for (size_t At = 0; (At = Text.bytes().find(Word, At)) != StringRef::npos;
         ++At) {
      const Position Where = Text.positionAt(At);
      const lint::Location Place{Path, Where.Line, Where.Column, Where.Offset};
      lint::Finding Found{Word, false, {Place}, {{Place}}};
      if (Replacement)
        (OnNote ? Found.Notes[0] : Found.Warning).Fix = {
            {Path, Where.Offset, static_cast<unsigned>(Word.size()),
             *Replacement}};
      Out.Findings.push_back(Found);
    }
  return Out;
}

Report Project::reportOn(ArrayRef<std::string> Units) {
  Report All;
  for (const std::string &Name : Units)
    describe(Name, analyse(Files.pathOf(Name), Files.text(Name)), Files, All);
  All.normalize();
  return All;
}

static void keepsEncodingLineEndsAndMode() {
  put("a", "\xEF\xBB\xBF// \xE9\xD6\xD0\r\nold\r\n\told");
  constexpr auto Mode = static_cast<sys::fs::perms>(0750);
  expect(!sys::fs::setPermissions("a", Mode));
  expect(Project({"a"}, {{"old", "x\ny"}}).fix() == 0);
  expect(contentOf("a") == "\xEF\xBB\xBF// \xE9\xD6\xD0\r\nx\r\ny\r\n\tx\r\ny");
  expect(*sys::fs::getPermissions("a") == Mode);
}

static void collidingFixesTakeTurns() {
  put("a", "abc abc");
  expect(Project({"a"}, {{"ab", "Xb"}, {"bc", "bY"}}).fix() == 0);
  expect(contentOf("a") == "XbY XbY");
}

static void sharedFileIsFixedOnce() {
  put("a", "old");
  Project Twice({"a", "a"}, {{"old", "(new)"}});
  Twice.fix();
  expect(contentOf("a") == "(new)" && Twice.Fixes.changes().at("a").Fixes == 1);
}

static void includersMustAgree() {
  put("a", "old");
  expect(Project({"a"}, {{"old", "one"}, {"old", "other"}}).fix() == 1);
  expect(contentOf("a") == "old");
}

static void notesAndBrokenFilesNeedConsent() {
  put("a", "old risky");
  put("b", "old SYNTAX");
  const std::vector<Rule> Rules = {{"old", "new"}, {"risky", "done", true}};
  expect(Project({"a", "b"}, Rules).fix() == 2);
  expect(contentOf("a") == "new risky" && contentOf("b") == "old SYNTAX");
  expect(Project({"a", "b"}, Rules, {true, true}).fix() == 0);
  expect(contentOf("a") == "new done" && contentOf("b") == "new SYNTAX");
}

static void onlyBadFixesAreRefused() {
  put("a", "old fatal old risky old");
  put("b", "old grow old ping");
  Project Bad({"a", "b"}, {{"old", "new"},
                           {"fatal", "SYNTAX"},
                           {"risky", "worse"},
                           {"worse"},
                           {"grow", "(grow)"},
                           {"ping", "pong"},
                           {"pong", "ping"}});
  expect(Bad.fix() == 4 && Bad.Fixes.refused().size() == 4);
  expect(contentOf("a") == "new fatal new risky new" &&
         contentOf("b") == "new grow new ping");
}

static void uncoveredFindingsAreFixedToo() {
  put("a", "first other");
  expect(Project({"a"}, {{"first", "second"}, {"second", "done"}, {"other"}})
             .fix() == 1);
  expect(contentOf("a") == "done other");
}

static void fixesThatHarmOnlyTogetherAreNotBothMade() {
  put("a", "ab");
  expect(Project({"a"}, {{"a", "SYN"}, {"b", "TAX"}}).fix() == 1);
  expect(contentOf("a") == "SYNb");
}

static void changedFileIsLeftAlone() {
  put("a", "old");
  put("b", "old");
  Project Late({"a", "b"}, {{"old", "new"}});
  Late.plan();
  put("a", "old, edited");
  expect(!Late.Fixes.write() && Late.Fixes.leftAlone().count("a"));
  expect(contentOf("a") == "old, edited" && contentOf("b") == "new");
  expect(!hasDrafts());

  // Here the edit comes between the parse and the first look at the file.
  Project Early({"a"}, {{"old", "new"}});
  Report Stale;
  describe("a", Early.analyse(Early.Files.pathOf("a"), SourceText("an old")),
           Early.Files, Stale);
  cantFail(Early.Fixes.run(Stale));
  expect(Early.Fixes.changes().empty() && Early.Fixes.leftAlone().count("a"));
}

/// A limit on the size of files raises a signal in the middle of the write.
static void signalLeavesNothingHalfWritten() {
  put("a", "whole");
  const pid_t Child = fork();
  if (Child == 0) {
    const rlimit Small{100, 100};
    setrlimit(RLIMIT_FSIZE, &Small);
    // LLVM treats this like Ctrl-C, whose signal lit has its tests ignore.
    signal(SIGXFSZ, [](int) { raise(SIGTERM); });
    consumeError(replaceFile("a", std::string(1000, 'x')));
    _exit(0);
  }
  int Status = 0;
  waitpid(Child, &Status, 0);
  expect(WIFSIGNALED(Status) && WTERMSIG(Status) == SIGTERM);
  expect(contentOf("a") == "whole" && !hasDrafts());
}

static void gitAppliesTheDiff() {
  constexpr StringRef Lines[] = {"a",  "b",         "c",   "\n",
                                 "\n", "-\n-\n-\n", "\xFF"};
  constexpr StringRef Fixed[] = {"X", "\n", "-\n", "\r\n"};
  constexpr StringRef Odd[] = {"f", " ", "\"", "\\", "\n", "\t", "\xE9", "%"};
  Dice Roll;
  std::map<std::string, std::string> Wanted;
  std::string Patch;
  raw_string_ostream Out(Patch);
  for (int Round = 0; Round < 200; ++Round) {
    const std::string Name = "d" + Roll.text(Odd, 2) + std::to_string(Round);
    put(Name, Roll.text(Lines, 40));
    // The last rule's result is fixed again in a second pass.
    Project Random({Name}, {{"a", Roll.text(Fixed, 2)},
                            {"b\n", Roll.text(Fixed, 2)},
                            {"c", "a" + Roll.text(Fixed, 1)}});
    Random.plan();
    Wanted[Name] = Random.Files.text(Name).bytes();
    for (const auto &[File, Changed] : Random.Fixes.changes())
      fix::printDiff(File, Changed, Out);
  }
  put("patch", Patch);
  const std::string Git = *sys::findProgramByName("git");
  expect(sys::ExecuteAndWait(Git, {"git", "init", "-q"}) == 0);
  expect(sys::ExecuteAndWait(
             Git, {"git", "apply", "--whitespace=nowarn", "patch"}) == 0);
  for (const auto &[Name, Bytes] : Wanted)
    expect(contentOf(Name) == Bytes);
}

void testFixing() {
  keepsEncodingLineEndsAndMode();
  collidingFixesTakeTurns();
  sharedFileIsFixedOnce();
  includersMustAgree();
  notesAndBrokenFilesNeedConsent();
  onlyBadFixesAreRefused();
  uncoveredFindingsAreFixedToo();
  fixesThatHarmOnlyTogetherAreNotBothMade();
  changedFileIsLeftAlone();
  signalLeavesNothingHalfWritten();
  gitAppliesTheDiff();
}

} // namespace cudatidy::testing
