// Words the progress line, the statistics and the summary.

#include "driver/report/Summary.h"
#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy::report {

static constexpr StringLiteral ClearLine = "\r\033[K";

void Progress::update(size_t Ended, StringRef File) {
  constexpr std::chrono::milliseconds Patience(500);
  // A line that wrapped could not be cleared.
  constexpr size_t LongestName = 40;
  if (!errs().is_displayed() || StringRef(getenv("TERM")) == "dumb" ||
      std::chrono::steady_clock::now() - Start < Patience)
    return;
  Shown = true;
  errs() << ClearLine << '[' << Ended << '/' << Total << "] "
         << asUtf8(printable(sys::path::filename(File)).substr(0, LongestName));
}

Progress::~Progress() {
  if (Shown)
    errs() << ClearLine;
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

namespace {

struct Tally {
  /// \p Failed are the main files to which `--fix` does nothing.
  void add(const Finding &Found, const std::set<std::string> &Failed) {
    ++Findings;
    if (!Failed.count(Found.Unit) && fixOf(Found, /*FromNotes=*/true))
      ++(Found.Warning.Edits.empty() ? OnNotes : Safe);
  }

  size_t Findings = 0, Safe = 0, OnNotes = 0;
};

} // namespace

static void printCounts(const Report &All, raw_ostream &Out) {
  const std::set<std::string> Failed = All.failedUnits();
  std::map<StringRef, Tally> OfCheck;
  for (const Finding &Each : All.Findings)
    OfCheck[Each.Check].add(Each, Failed);
  std::vector<std::pair<StringRef, Tally>> Rows(OfCheck.begin(), OfCheck.end());
  sort(Rows, [](const auto &A, const auto &B) {
    return std::tie(B.second.Findings, A.first) <
           std::tie(A.second.Findings, B.first);
  });
  for (const auto &[Check, Count] : Rows) {
    Out << format_decimal(Count.Findings, 6) << "  " << printable(Check);
    if (Count.Safe)
      Out << " (" << Count.Safe << " fixable)";
    Out << '\n';
  }
}

static void printGaps(const Report &All, const Workspace &Files,
                      raw_ostream &Out) {
  StringRef Heading = "Not followed:\n";
  for (const lint::Judged &Each : All.Functions)
    for (const lint::Gap &Missed : Each.Gaps)
      Out << std::exchange(Heading, "") << "  - "
          << printable(Files.shown(Missed.File)) << ':' << Missed.Line
          << ": in " << printable(Each.Function) << ", "
          << printable(Missed.Reason) << '\n';
}

void printStatistics(const Report &All, const Workspace &Files,
                     raw_ostream &Out) {
  auto Place = [&](const Span &At) {
    return placeText(Files.shown(At.File), At);
  };
  auto Item = [&](const std::string &Where, StringRef Text) {
    Out << "  - " << printable(Where) << ": " << printable(Text) << '\n';
  };
  printCounts(All, Out);
  if (!All.failedUnits().empty())
    Out << "Not analysed whole:\n";
  for (const Failure &Each : All.Failures)
    Item(Each.At.File == Each.Unit
             ? Place(Each.At)
             : Files.shown(Each.Unit) + ": " + Place(Each.At),
         Each.Cause);
  for (const std::string &Unit : All.KnownFailures)
    Item(Files.shown(Unit), "known before");
  if (!All.GivenUpOn.empty())
    Out << "Given up on, as too long to follow:\n";
  for (const GivenUp &Each : All.GivenUpOn)
    Item(Place(Each.At), Each.Function);
  printGaps(All, Files, Out);
  if (!All.LeftOut.empty())
    Out << "Left out:\n";
  for (const Omission &Each : All.LeftOut)
    Item(Files.shown(Each.File), Each.Reason);
}

void tellOmissions(const Report &All, const Workspace &Files) {
  constexpr size_t MostNames = 5;
  std::map<std::pair<bool, StringRef>, std::vector<std::string>> ByReason;
  for (const Omission &Each : All.LeftOut)
    ByReason[{Each.IsError, Each.Reason}].push_back(Files.shown(Each.File));
  for (const auto &[Why, Names] : ByReason) {
    std::string List = join(ArrayRef(Names).take_front(MostNames), ", ");
    if (Names.size() > MostNames)
      List += " and " + utostr(Names.size() - MostNames) +
              " more, which --statistics lists";
    tell(Why.first ? "error" : "note", "left out " + List + ": " + Why.second);
  }
}

/// The headers and macros that stop the most files, each with its cure.
static void printWants(const Report &All, raw_ostream &Out) {
  constexpr size_t MostLines = 5;
  std::map<StringRef, std::vector<const Failure *>> ByName;
  for (const Failure &Each : All.Failures)
    if (!Each.Missing.empty())
      ByName[Each.Missing].push_back(&Each);
  auto Groups = to_vector(make_second_range(ByName));
  sort(Groups, [](const auto &A, const auto &B) {
    return std::pair(B.size(), A[0]->Missing) <
           std::pair(A.size(), B[0]->Missing);
  });
  for (const auto &Group : ArrayRef(Groups).take_front(MostLines))
    Out << "  " << Group.size() << " for want of '"
        << printable(Group[0]->Missing) << "': " << printable(Group[0]->Advice)
        << '\n';
}

void printSummary(const Report &All, raw_ostream &Out) {
  const std::set<std::string> Failed = All.failedUnits();
  Tally Count;
  for (const Finding &Each : All.Findings)
    Count.add(Each, Failed);
  Out << "Checked " << counted(All.checkedFiles(), "file") << ": "
      << counted(Count.Findings,
                 All.KnownFindings.empty() ? "finding" : "new finding");
  if (!All.KnownFindings.empty())
    Out << ", and " << All.KnownFindings.size() << " known before";
  Out << ".\n";
  if (Count.Safe)
    Out << Count.Safe << " can be fixed with --fix.\n";
  if (Count.OnNotes)
    Out << Count.OnNotes << " can be fixed with --fix-notes, after review.\n";
  if (!Failed.empty()) {
    Out << counted(Failed.size(), "file") << " could not be analysed whole";
    if (!All.KnownFailures.empty())
      Out << " (" << All.KnownFailures.size() << " known before)";
    Out << ".\n";
    printWants(All, Out);
  }
  for (const auto &[Flags, Names] : All.SwitchedOn)
    Out << "Assumed " << printable(Flags) << " for "
        << counted(Names.size(), "file")
        << " that came to nothing without it.\n";
  if (!All.LeftOut.empty())
    Out << "Left out " << counted(All.LeftOut.size(), "file") << ".\n";
  if (!All.GivenUpOn.empty())
    Out << "Gave up on " << counted(All.GivenUpOn.size(), "function")
        << ", which --statistics lists.\n";
  Out << extentsText(All);
}

void printWorst(const Report &All, const Workspace &Files, raw_ostream &Out) {
  constexpr size_t MostLines = 30;
  if (All.Findings.empty())
    return;
  auto Rated = [&](Severity Level) {
    return to_vector(make_pointer_range(
        make_filter_range(All.Findings, [Level](const Finding &Each) {
          return Each.More.Level == Level;
        })));
  };
  Out << "By severity: ";
  interleaveComma(AllSeverities, Out, [&](Severity Level) {
    Out << Rated(Level).size() << ' ' << nameOf(Level);
  });
  Out << ".\n";
  const auto High = Rated(Severity::High);
  // With no column or brackets, no reader of logs takes these for more
  // warnings.
  for (const Finding *Each : ArrayRef(High).take_front(MostLines))
    Out << "  high  " << printable(Files.shown(Each->Warning.At.File)) << ':'
        << Each->Warning.At.Begin.Line << "  " << printable(Each->Warning.Text)
        << '\n';
  if (High.size() > MostLines)
    Out << "  and " << High.size() - MostLines
        << " more, which --min-severity=high shows\n";
}

} // namespace cudatidy::report
