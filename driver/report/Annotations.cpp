// The formats of GitHub and GitLab: one place and one text for each problem.

#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cudatidy::report {
namespace {

/// What each of the two formats calls a level.
struct Level {
  StringLiteral OnGitHub, OnGitLab;
};
constexpr Level AsError{"error", "critical"}, AsWarning{"warning", "major"},
    AsHygiene{"notice", "minor"}, AsNotice{"notice", "info"};

struct Annotation {
  Span At;
  StringRef Check;
  Level Rank;
  std::string Fingerprint;
  std::vector<std::string> Lines;
};

} // namespace

static Level levelOf(const Finding &Found) {
  return Found.IsError || Found.More.Level == Severity::High ? AsError
         : Found.More.Level == Severity::Medium              ? AsWarning
                                                             : AsHygiene;
}

static std::vector<Annotation> annotations(const Report &All) {
  std::vector<Annotation> Out;
  for (const Finding &Each : All.Findings) {
    Out.push_back({Each.Warning.At,
                   Each.Check,
                   levelOf(Each),
                   Each.Fingerprint,
                   {printable(Each.Warning.Text)}});
    for (const Message &Note : Each.Notes)
      Out.back().Lines.push_back(
          printable(placeText(Note.At.File, Note.At) + ": note: " + Note.Text));
  }
  for (const Failure &Each : All.Failures)
    Out.push_back({Each.At,
                   FailureName,
                   AsError,
                   hashOf(Each.Unit, 16),
                   {printable(failureText(Each))}});
  StringMap<unsigned> Overloads;
  for (const GivenUp &Each : All.GivenUpOn) {
    const std::string Key = join_items('\n', Each.At.File, Each.Function);
    Out.push_back({Each.At,
                   GivenUpName,
                   AsNotice,
                   hashOf(Key + utostr(Overloads[Key]++), 16),
                   {printable(givenUpText(Each))}});
  }
  for (const Omission &Each : All.LeftOut)
    Out.push_back({{Each.File},
                   OmissionName,
                   Each.IsError ? AsError : AsNotice,
                   hashOf(join_items('\n', Each.File, OmissionName), 16),
                   {printable(omissionText(Each))}});
  return Out;
}

/// GitHub decodes only these few signs, and others only in a property.
static std::string encoded(StringRef Text, StringRef Signs) {
  return printable(
      percentEncoded(Text, [&](char Byte) { return Signs.contains(Byte); }));
}

void printGitHub(const Report &All, raw_ostream &Out) {
  constexpr StringLiteral InData = "%\r\n", InProperty = "%\r\n:,";
  for (const Annotation &Each : annotations(All))
    // The log shows only the message, so that repeats the place.
    Out << "::" << Each.Rank.OnGitHub
        << " file=" << encoded(Each.At.File, InProperty)
        << ",line=" << Each.At.Begin.Line << ",col=" << Each.At.Begin.Column
        << ",endColumn=" << Each.At.End.Column
        << ",title=" << encoded(Each.Check, InProperty) << "::"
        << encoded(printable(placeText(Each.At.File, Each.At)) + ": " +
                       join(Each.Lines, "\n"),
                   InData)
        << '\n';
  auto OfRun = [&](Level Rank, StringRef Title, StringRef Text) {
    Out << "::" << Rank.OnGitHub << " title=" << Title
        << "::" << encoded(Text, InData) << '\n';
  };
  for (const std::string &Caveat : All.Caveats)
    OfRun(AsWarning, "caveat", printable(Caveat));
  if (All.IsInterrupted)
    OfRun(AsError, "interrupted", InterruptedText);
  if (const std::string Counts = extentsText(All); !Counts.empty())
    OfRun(AsNotice, "coverage", StringRef(Counts).rtrim());
}

void printGitLab(const Report &All, raw_ostream &Out) {
  using json::Object;
  json::OStream Json(Out, /*IndentSize=*/2);
  Json.array([&] {
    for (const Annotation &Each : annotations(All))
      Json.value(
          Object{{"check_name", asUtf8(Each.Check)},
                 {"description", join(Each.Lines, "\n")},
                 {"fingerprint", asUtf8(Each.Fingerprint)},
                 {"severity", Each.Rank.OnGitLab},
                 {"location",
                  Object{{"path", asUtf8(Each.At.File)},
                         {"lines", Object{{"begin", Each.At.Begin.Line}}}}}});
  });
  Out << '\n';
}

} // namespace cudatidy::report
