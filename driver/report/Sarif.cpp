// The format SARIF 2.1.0, with all that GitHub code scanning requires.

#include "checks/Registry.h"
#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "driver/report/Pages.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cudatidy::report {

/// In a message `{0}` is a placeholder, and `[a](b)` a link.
static Object message(StringRef Text) {
  const bool LooksLinked = Text.contains("](");
  std::string Literal;
  for (const char Byte : printable(Text)) {
    if (Byte == '{' || Byte == '}')
      Literal += Byte;
    else if (LooksLinked && StringRef("[]\\").contains(Byte))
      Literal += '\\';
    Literal += Byte;
  }
  return Object{{"text", Literal}};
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

static Object result(const Finding &Found) {
  Array Related, Fixes;
  if (!Found.Warning.Edits.empty())
    Fixes.push_back(fix(Found.Warning.Edits, "apply the safe fix"));
  for (const Message &Note : Found.Notes) {
    Object Place = location(Note.At);
    Place["id"] = Related.size() + 1;
    Place["message"] = message(Note.Text);
    Related.push_back(std::move(Place));
    // The schema forbids the same fix twice.
    if (!Note.Edits.empty())
      if (json::Value Offer = fix(Note.Edits, Note.Text);
          !is_contained(Fixes, Offer))
        Fixes.push_back(std::move(Offer));
  }
  const std::string Fingerprint = asUtf8(Found.Fingerprint);
  Object Out{{"ruleId", asUtf8(Found.Check)},
             {"level", Found.IsError ? "error" : "warning"},
             {"message", message(Found.Warning.Text)},
             {"locations", Array{location(Found.Warning.At)}},
             {"relatedLocations", std::move(Related)},
             {"fixes", std::move(Fixes)},
             {"fingerprints", Object{{"cudaTidy/v1", Fingerprint}}},
             // GitHub reads only this one.
             {"partialFingerprints",
              Object{{"primaryLocationLineHash", Fingerprint}}}};
  if (const auto *Rule = find(checkNames(), Found.Check);
      Rule != checkNames().end())
    Out["ruleIndex"] = Rule - checkNames().begin();
  return Out;
}

static Object rule(StringRef Check) {
  constexpr size_t GitHubLimit = 1024;
  const Page Manual = pageOf(Check);
  auto Short = [&](StringRef Text) {
    return Object{{"text", asUtf8(Text.take_front(GitHubLimit))}};
  };
  return Object{{"id", Check},
                {"name", Check},
                {"shortDescription", Short(Manual.FirstSentence)},
                {"fullDescription", Short(Manual.FirstParagraph)},
                {"help", Object{{"text", Manual.Markdown},
                                {"markdown", Manual.Markdown}}},
                {"defaultConfiguration", Object{{"level", "warning"}}},
                {"properties", Object{{"tags", Array{"correctness", "cuda"}},
                                      {"precision", "high"},
                                      {"problem.severity", "warning"}}}};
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
    Notify("note", Each.At, "gave up on '" + Each.Function + "'");
  return Object{{"executionSuccessful", All.Failures.empty()},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

void printSarif(const Report &All, raw_ostream &Out) {
  Array Rules;
  for (const StringRef Check : checkNames())
    Rules.push_back(rule(Check));
  Object Driver{{"name", "cuda-tidy"},
                {"version", CUDA_TIDY_VERSION},
                {"semanticVersion", CUDA_TIDY_VERSION},
                {"rules", std::move(Rules)}};
  json::OStream Json(Out, /*IndentSize=*/2);
  auto Run = [&] {
    Json.attribute("tool", Object{{"driver", std::move(Driver)}});
    Json.attribute("columnKind", "utf16CodeUnits");
    Json.attribute("invocations", Array{invocation(All)});
    Json.attributeArray("results", [&] {
      for (const Finding &Each : All.Findings)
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
