// The HTML format: the page of html/, with the report in it as JSON.

#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "driver/report/Pages.h"
#include "driver/report/Summary.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cudatidy::report {
namespace {

/// The lines that are shown above and below that of a message.
constexpr unsigned Context = 2;

/// Gathers the source lines that the messages need, each once.
class Excerpts {
public:
  explicit Excerpts(Workspace &Files) : Files(Files) {}

  Object messageOf(const Message &Said);
  Array takeFiles();

private:
  Workspace &Files;
  MapVector<StringRef, Object> Lines;
};

} // namespace

/// A generated line can be megabytes long.
static std::string shown(StringRef Line) {
  constexpr size_t Longest = 400;
  return laidOut(Line.take_front(Longest));
}

/// As JavaScript counts.
static size_t lengthOf(StringRef Text) {
  SmallVector<UTF16> Units;
  convertUTF8ToUTF16String(Text, Units);
  return Units.size();
}

Object Excerpts::messageOf(const Message &Said) {
  const Span &At = Said.At;
  const SourceText &Text = Files.text(At.File);
  auto *const File = Lines.try_emplace(At.File).first;
  const unsigned Last = std::min(At.Begin.Line + Context,
                                 Text.positionAt(Text.bytes().size()).Line);
  if (!Text.bytes().empty())
    for (unsigned Number = std::max(At.Begin.Line, Context + 1) - Context;
         Number <= Last; ++Number)
      File->second[utostr(Number)] = shown(Text.line(Number));
  auto Before = [&](const Position &End) {
    return lengthOf(shown(Text.line(At.Begin.Line).take_front(End.Column - 1)));
  };
  return Object{{"text", printable(Said.Text)},
                {"file", File - Lines.begin()},
                {"line", At.Begin.Line},
                {"column", At.Begin.Column},
                {"mark", Array{Before(At.Begin), Before(At.End)}}};
}

Array Excerpts::takeFiles() {
  Array All;
  for (auto &[Name, Text] : Lines)
    All.push_back(
        Object{{"name", printable(Name)}, {"lines", std::move(Text)}});
  return All;
}

static Object footprint(const Footprint &Touched) {
  Array Accesses;
  for (const ElementAccess &Each : Touched.Accesses)
    Accesses.push_back(Object{{"thread", Each.Thread},
                              {"element", Each.Element},
                              {"writes", Each.Writes},
                              {"isAtWarning", Each.IsAtWarning},
                              {"isWitness", Each.IsWitness}});
  return Object{{"name", printable(Touched.Name)},
                {"length", Touched.Length},
                {"accesses", std::move(Accesses)}};
}

static Object finding(const Finding &Found, Excerpts &Sources) {
  Array Messages{Sources.messageOf(Found.Warning)};
  for (const Message &Note : Found.Notes)
    Messages.push_back(Sources.messageOf(Note));
  Object Out{{"check", printable(Found.Check)},
             {"severity", nameOf(Found.More.Level)},
             {"messages", std::move(Messages)},
             {"flow", Array(Found.More.Flow)}};
  if (!Found.More.Touched.Accesses.empty())
    Out["touched"] = footprint(Found.More.Touched);
  return Out;
}

static Array coverage(const Report &All) {
  Array Failed, LeftOut, GivenUpOn, Gaps;
  for (const Failure &Each : All.Failures)
    Failed.push_back(printable(failureText(Each)));
  for (const std::string &Unit : All.KnownFailures)
    Failed.push_back(printable(Unit + " is known not to be analysed whole"));
  for (const Omission &Each : All.LeftOut)
    LeftOut.push_back(printable(Each.File + ": " + Each.Reason));
  for (const GivenUp &Each : All.GivenUpOn)
    GivenUpOn.push_back(
        printable(placeText(Each.At.File, Each.At) + ": " + Each.Function));
  for (const lint::Judged &Each : All.Functions)
    for (const lint::Gap &Missed : Each.Gaps)
      Gaps.push_back(printable(Missed.File + ":" + utostr(Missed.Line) +
                               ": in " + Each.Function + ", " + Missed.Reason));
  auto Section = [](StringRef Title, Array &Items) {
    return Object{{"title", Title}, {"items", std::move(Items)}};
  };
  return Array{Section("Not analysed whole", Failed),
               Section("Left out", LeftOut),
               Section("Given up on, as too long to follow", GivenUpOn),
               Section("Not followed", Gaps)};
}

static Array alerts(const Report &All) {
  Array Alerts;
  if (All.IsInterrupted)
    Alerts.push_back(InterruptedText);
  else if (!All.isComplete())
    Alerts.push_back("Some code was not analysed, and may hold more faults.");
  for (const std::string &Caveat : All.Caveats)
    Alerts.push_back(printable(Caveat));
  return Alerts;
}

void printHtml(const Report &All, Workspace &Files, raw_ostream &Out) {
  static constexpr StringLiteral Template =
#include "HtmlPage.inc"
      ;
  Excerpts Sources(Files);
  Array Findings;
  Object Checks;
  for (const Finding &Each : All.Findings) {
    Findings.push_back(finding(Each, Sources));
    if (const std::string Name = printable(Each.Check); !Checks.get(Name))
      Checks[Name] = pageOf(Name).FirstSentence;
  }
  std::string Summary, Data;
  raw_string_ostream SummaryOut(Summary);
  printSummary(All, SummaryOut);
  raw_string_ostream(Data) << json::Value(
      Object{{"summary", std::move(Summary)},
             {"alerts", alerts(All)},
             {"coverage", coverage(All)},
             {"checks", std::move(Checks)},
             {"findings", std::move(Findings)},
             {"files", Sources.takeFiles()},
             {"context", Context}});
  const auto [Head, Tail] = Template.split("%REPORT%");
  Out << Head;
  // Only a `<` can end the script element that holds the data.
  interleave(split(Data, '<'), Out, "\\u003c");
  Out << Tail;
}

} // namespace cudatidy::report
