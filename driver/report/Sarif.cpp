// The format SARIF 2.1.0, with all that GitHub code scanning requires.

#include "checks/Registry.h"
#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "driver/report/Pages.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cudatidy::report {

/// In a message `{0}` is a placeholder, and `[a](b)` a link. The escapes for
/// brackets are needed only \p InLink, or in text that looks like one.
static std::string literal(StringRef Text, bool InLink = false) {
  InLink |= Text.contains("](");
  std::string Literal;
  for (const char Byte : printable(Text)) {
    if (Byte == '{' || Byte == '}')
      Literal += Byte;
    else if (InLink && StringRef("[]\\").contains(Byte))
      Literal += '\\';
    Literal += Byte;
  }
  return Literal;
}

static Object message(StringRef Text) {
  return Object{{"text", literal(Text)}};
}

static Object artifact(StringRef File) {
  const std::string Uri = percentEncoded(File, [](char Byte) {
    return !isAlnum(Byte) && !StringRef("/-._~").contains(Byte);
  });
  if (File.starts_with("/"))
    return Object{{"uri", "file://" + Uri}};
  return Object{{"uri", Uri}, {"uriBaseId", "%SRCROOT%"}};
}

static Object region(const Span &At) {
  return Object{{"startLine", At.Begin.Line},
                {"startColumn", At.Begin.Utf16Column},
                {"endLine", At.End.Line},
                {"endColumn", At.End.Utf16Column}};
}

static Object location(const Span &At) {
  return Object{
      {"physicalLocation", Object{{"artifactLocation", artifact(At.File)},
                                  {"region", region(At)}}}};
}

static Object fix(const Fix &Edits, StringRef Description) {
  MapVector<StringRef, Array> ByFile;
  for (const Edit &Each : Edits)
    ByFile[Each.At.File].push_back(
        Object{{"deletedRegion", region(Each.At)},
               {"insertedContent",
                json::isUTF8(Each.Text)
                    ? Object{{"text", Each.Text}}
                    : Object{{"binary", encodeBase64(Each.Text)}}}});
  Array Changes;
  for (auto &[File, Replacements] : ByFile)
    Changes.push_back(Object{{"artifactLocation", artifact(File)},
                             {"replacements", std::move(Replacements)}});
  return Object{{"description", message(Description)},
                {"artifactChanges", std::move(Changes)}};
}

static StringRef levelOf(Severity Rated) {
  return Rated == Severity::High     ? "error"
         : Rated == Severity::Medium ? "warning"
                                     : "note";
}

static Object codeFlow(const Finding &Found) {
  Array Steps;
  for (const unsigned Index : Found.More.Flow) {
    const Message &Said = Index ? Found.Notes[Index - 1] : Found.Warning;
    Object Place = location(Said.At);
    Place["message"] = message(Said.Text);
    Steps.push_back(Object{{"location", std::move(Place)},
                           {"importance", Index ? "important" : "essential"}});
  }
  return Object{
      {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}};
}

static Object result(const Finding &Found) {
  Array Related, Fixes;
  std::string Text = literal(Found.Warning.Text);
  if (!Found.Warning.Edits.empty())
    Fixes.push_back(fix(Found.Warning.Edits, "apply the safe fix"));
  for (const Message &Note : Found.Notes) {
    Object Place = location(Note.At);
    Place["id"] = Related.size() + 1;
    Place["message"] = message(Note.Text);
    Related.push_back(std::move(Place));
    // GitHub shows a related location only where the message links to it.
    Text += "\n[" + literal(Note.Text, /*InLink=*/true) + "](" +
            utostr(Related.size()) + ")";
    // The schema forbids the same fix twice.
    if (!Note.Edits.empty())
      if (json::Value Offer = fix(Note.Edits, Note.Text);
          !is_contained(Fixes, Offer))
        Fixes.push_back(std::move(Offer));
  }
  // GitHub's upload adds partialFingerprints, and warns of any that differ.
  Object Out{
      {"ruleId", asUtf8(Found.Check)},
      {"level", levelOf(Found.IsError ? Severity::High : Found.More.Level)},
      {"message", Object{{"text", Text}}},
      {"locations", Array{location(Found.Warning.At)}},
      {"relatedLocations", std::move(Related)},
      {"fixes", std::move(Fixes)},
      {"fingerprints", Object{{"cudaTidy/v1", asUtf8(Found.Fingerprint)}}}};
  if (Found.More.Flow.size() > 1)
    Out["codeFlows"] = Array{codeFlow(Found)};
  if (const auto *Rule = find(checkNames(), Found.Check);
      Rule != checkNames().end())
    Out["ruleIndex"] = Rule - checkNames().begin();
  return Out;
}

/// A notification alone would not be seen in GitHub's code scanning.
static Object result(const GivenUp &Function) {
  return Object{{"ruleId", GivenUpName},
                {"ruleIndex", checkNames().size()},
                {"level", "note"},
                {"message", message(givenUpText(Function))},
                {"locations", Array{location(Function.At)}}};
}

/// Keeps only the text of each link to another page of the manual, which would
/// lead nowhere from where the report is shown.
static std::string withoutRelativeLinks(StringRef Markdown) {
  const Regex Link(R"(\[([^][]*)\]\(([^():[:space:]]*\.md)?(#[-a-z0-9]*)?\))");
  std::string Plain;
  for (SmallVector<StringRef, 4> Parts; Link.match(Markdown, &Parts);) {
    // With no target it is code, such as `[&]()`.
    const bool IsCode = Parts[2].empty() && Parts[3].empty();
    Plain.append(Markdown.begin(), Parts[0].begin());
    Plain += Parts[IsCode ? 0 : 1];
    Markdown = Markdown.substr(Parts[0].end() - Markdown.begin());
  }
  return Plain + Markdown.str();
}

static Object rule(StringRef Name, const Page &Manual, Severity Usual) {
  constexpr size_t GitHubLimit = 1024;
  auto Short = [&](StringRef Text) {
    return Object{
        {"text", asUtf8(withoutRelativeLinks(Text).substr(0, GitHubLimit))}};
  };
  const std::string Help = withoutRelativeLinks(Manual.Markdown);
  return Object{
      {"id", Name},
      {"name", Name},
      {"shortDescription", Short(Manual.FirstSentence)},
      {"fullDescription", Short(Manual.FirstParagraph)},
      {"help", Object{{"text", Help}, {"markdown", Help}}},
      {"defaultConfiguration", Object{{"level", levelOf(Usual)}}},
      {"properties",
       Object{{"tags", Array{"correctness", "cuda"}},
              {"precision", "high"},
              {"problem.severity",
               Usual == Severity::Low ? "recommendation" : levelOf(Usual)}}}};
}

static Array rules(const Report &All) {
  Array Rules;
  for (const StringRef Check : checkNames())
    Rules.push_back(rule(Check, pageOf(Check), usualSeverityOf(Check)));
  static constexpr StringLiteral OfGivenUp =
      "A function was too long to follow to its end, so faults in it may be "
      "missed.";
  if (!All.GivenUpOn.empty())
    Rules.push_back(rule(GivenUpName,
                         {OfGivenUp, OfGivenUp.str(), OfGivenUp.str()},
                         Severity::Low));
  return Rules;
}

static Object invocation(const Report &All) {
  Array Notifications;
  auto Notify = [&](StringRef Level, const Span &At, StringRef Text) {
    Notifications.push_back(Object{{"level", Level},
                                   {"message", message(Text)},
                                   {"locations", Array{location(At)}}});
  };
  for (const Failure &Each : All.Failures)
    Notify("error", Each.At, failureText(Each));
  for (const std::string &Unit : All.KnownFailures)
    Notify("warning", {Unit}, Unit + " is known not to be analysed whole");
  for (const GivenUp &Each : All.GivenUpOn)
    Notify("warning", Each.At, givenUpText(Each));
  for (const Omission &Each : All.LeftOut)
    Notify(Each.IsError ? "error" : "note", {Each.File}, omissionText(Each));
  for (const std::string &Caveat : All.Caveats)
    Notifications.push_back(
        Object{{"level", "warning"}, {"message", message(Caveat)}});
  if (All.IsInterrupted)
    Notifications.push_back(
        Object{{"level", "error"}, {"message", message(InterruptedText)}});
  return Object{{"executionSuccessful", All.isComplete()},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

static Object extents(const Report &All, bool OfKernels) {
  const lint::Extents Count = lint::extentsOf(All.Functions, OfKernels);
  return Object{{"inFull", Count.InFull},
                {"inPart", Count.InPart},
                {"notAtAll", Count.NotAtAll}};
}

void printSarif(const Report &All, raw_ostream &Out) {
  Object Driver{{"name", "cuda-tidy"},
                {"version", CUDA_TIDY_VERSION},
                {"semanticVersion", CUDA_TIDY_VERSION},
                {"rules", rules(All)}};
  json::OStream Json(Out, /*IndentSize=*/2);
  auto Run = [&] {
    Json.attribute("tool", Object{{"driver", std::move(Driver)}});
    Json.attribute("columnKind", "utf16CodeUnits");
    Json.attribute("invocations", Array{invocation(All)});
    Json.attribute("properties",
                   Object{{"judgedKernels", extents(All, true)},
                          {"judgedHostFunctions", extents(All, false)}});
    Json.attributeArray("results", [&] {
      for (const Finding &Each : All.Findings)
        Json.value(result(Each));
      for (const GivenUp &Each : All.GivenUpOn)
        Json.value(result(Each));
    });
  };
  Json.object([&] {
    Json.attribute("$schema",
                   "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                   "schemas/sarif-schema-2.1.0.json");
    Json.attribute("version", "2.1.0");
    Json.attributeArray("runs", [&] { Json.object(Run); });
  });
  Out << '\n';
}

} // namespace cudatidy::report
