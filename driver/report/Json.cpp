// The JSON format. Each part lists its members once, for writing and reading.

#include "llvm/Support/JSON.h"
#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy::report {

template <typename Archive> static void members(Archive &Pass, Span &S) {
  Pass("file", S.File);
  Pass("line", S.Begin.Line);
  Pass("column", S.Begin.Column);
  Pass.unlessEqual("utf16Column", S.Begin.Utf16Column, S.Begin.Column);
  Pass("offset", S.Begin.Offset);
  Pass("endLine", S.End.Line);
  Pass("endColumn", S.End.Column);
  Pass.unlessEqual("endUtf16Column", S.End.Utf16Column, S.End.Column);
  Pass("endOffset", S.End.Offset);
}

template <typename Archive> static void members(Archive &Pass, Edit &E) {
  members(Pass, E.At);
  Pass("text", E.Text);
}

template <typename Archive> static void members(Archive &Pass, Message &M) {
  Pass("message", M.Text);
  members(Pass, M.At);
  Pass("fix", M.Edits);
}

template <typename Archive>
static void members(Archive &Pass, ElementAccess &A) {
  Pass("thread", A.Thread);
  Pass("element", A.Element);
  Pass("writes", A.Writes);
  Pass("isAtWarning", A.IsAtWarning);
  Pass("isWitness", A.IsWitness);
}

template <typename Archive> static void members(Archive &Pass, Finding &F) {
  Pass("check", F.Check);
  Pass("isError", F.IsError);
  members(Pass, F.Warning);
  Pass("notes", F.Notes);
  Pass.severity(F.More.Level, usualSeverityOf(F.Check));
  if (Pass.has("flow", F.More.Flow.size() > 1))
    Pass.indexes("flow", F.More.Flow, F.Notes.size());
  if (Footprint &Touched = F.More.Touched;
      Pass.has("accesses", !Touched.Accesses.empty())) {
    Pass("element", Touched.Name);
    Pass("bufferLength", Touched.Length);
    Pass("accesses", Touched.Accesses);
  }
  Pass("mainFile", F.Unit);
  Pass("function", F.Id.Function);
  Pass("code", F.Id.Code);
  if (Pass.has("splitCode", !F.Id.SplitCode.empty()))
    Pass("splitCode", F.Id.SplitCode);
  Pass("before", F.Id.Before);
  Pass("after", F.Id.After);
  Pass("fingerprint", F.Fingerprint);
}

template <typename Archive> static void members(Archive &Pass, Failure &F) {
  Pass("mainFile", F.Unit);
  Pass("message", F.Cause);
  Pass("advice", F.Advice);
  if (Pass.has("missing", !F.Missing.empty()))
    Pass("missing", F.Missing);
  members(Pass, F.At);
}

template <typename Archive> static void members(Archive &Pass, GivenUp &G) {
  Pass("function", G.Function);
  members(Pass, G.At);
}

template <typename Archive> static void members(Archive &Pass, Omission &O) {
  Pass("file", O.File);
  Pass("reason", O.Reason);
  Pass("isError", O.IsError);
}

template <typename Archive> static void members(Archive &Pass, lint::Gap &G) {
  Pass("file", G.File);
  Pass("line", G.Line);
  Pass("reason", G.Reason);
}

template <typename Archive>
static void members(Archive &Pass, lint::Judged &J) {
  Pass("function", J.Function);
  Pass("file", J.File);
  Pass("line", J.Line);
  Pass("isKernel", J.IsKernel);
  Pass("isGivenUp", J.IsGivenUp);
  Pass("gaps", J.Gaps);
}

template <typename Archive> static void members(Archive &Pass, Report &R) {
  Pass("shard", R.Part.Index);
  Pass("shards", R.Part.Count);
  Pass("findings", R.Findings);
  Pass("failures", R.Failures);
  Pass("givenUp", R.GivenUpOn);
  Pass("mainFiles", R.Units);
  Pass("knownFindings", R.KnownFindings);
  Pass("knownFailures", R.KnownFailures);
  if (!Pass.has("leftOut"))
    return;
  Pass("leftOut", R.LeftOut);
  Pass("coveredFiles", R.Covered);
  Pass("mayBeEmpty", R.MayBeEmpty);
  if (Pass.has("judged", !R.Functions.empty()))
    Pass("judged", R.Functions);
  if (Pass.has("interrupted", R.IsInterrupted))
    Pass("interrupted", R.IsInterrupted);
  if (Pass.has("caveats", !R.Caveats.empty()))
    Pass("caveats", R.Caveats);
}

/// JSON cannot hold text that is not UTF-8. Such text is written as well as it
/// can be read, and exactly in a twin member whose name ends in this.
static constexpr StringLiteral ExactSuffix = "Escaped";

namespace {

struct Writer {
  template <typename Value> void operator()(StringRef Key, Value &Member) {
    Json.attribute(Key, Member);
  }
  void operator()(StringRef Key, std::string &Text) {
    Json.attribute(Key, asUtf8(Text));
    if (!json::isUTF8(Text))
      Json.attribute((Key + ExactSuffix).str(), printable(Text, "\\"));
  }
  void operator()(StringRef Key, std::set<std::string> &Names) {
    Json.attribute(Key, json::Array(map_range(Names, asUtf8)));
    if (!all_of(Names, [](StringRef Name) { return json::isUTF8(Name); }))
      Json.attribute((Key + ExactSuffix).str(),
                     json::Array(map_range(Names, [](StringRef Name) {
                       return printable(Name, "\\");
                     })));
  }
  template <typename Item>
  void operator()(StringRef Key, std::vector<Item> &Items) {
    Json.attributeArray(Key, [&] {
      for (Item &Each : Items)
        Json.object([&] { members(*this, Each); });
    });
  }
  void unlessEqual(StringRef Key, unsigned Member, unsigned Usual) {
    if (Member != Usual)
      Json.attribute(Key, Member);
  }
  void severity(Severity Level, Severity) {
    Json.attribute("severity", nameOf(Level));
  }
  void indexes(StringRef Key, ArrayRef<unsigned> List, size_t) {
    Json.attribute(Key, json::Array(List));
  }
  /// Whether to pass on a member that a report need not have.
  static bool has(StringRef, bool IsWorthWriting = true) {
    return IsWorthWriting;
  }

  json::OStream &Json;
};

/// Reads one object. \p Where keeps the first fault.
class Reader {
public:
  Reader(const json::Value &From, json::Path Where)
      : Object(From.getAsObject()), Where(Where) {
    if (!Object)
      fail(Where, "expected an object");
  }

  template <typename Value> void operator()(StringRef Key, Value &Member) {
    if (const json::Value *Found = find(Key))
      Good = fromJSON(*Found, Member, Where.field(Key));
  }
  void operator()(StringRef Key, unsigned &Member) {
    uint64_t Number = 0;
    (*this)(Key, Number);
    if (Number > INT_MAX)
      fail(Where.field(Key), "number too large");
    Member = Number;
  }
  void operator()(StringRef Key, std::string &Text) {
    if (readExact(Key, Text))
      Text = unescaped(Text);
  }
  void operator()(StringRef Key, std::set<std::string> &Names) {
    std::vector<std::string> Read;
    const bool IsEscaped = readExact(Key, Read);
    for (const std::string &Name : Read)
      Names.insert(IsEscaped ? unescaped(Name) : Name);
  }
  template <typename Item>
  void operator()(StringRef Key, std::vector<Item> &Items) {
    const json::Value *Found = find(Key);
    if (!Found)
      return;
    const json::Path List = Where.field(Key);
    if (!Found->getAsArray())
      return fail(List, "expected an array");
    for (const json::Value &Each : *Found->getAsArray()) {
      Reader Inner(Each, List.index(Items.size()));
      members(Inner, Items.emplace_back());
      if (!(Good = Inner.Good))
        return;
    }
  }
  void unlessEqual(StringRef Key, unsigned &Member, unsigned Usual) {
    Member = Usual;
    if (has(Key))
      (*this)(Key, Member);
  }
  void severity(Severity &Level, Severity Usual) {
    std::string Name = nameOf(Usual).str();
    if (has("severity"))
      (*this)("severity", Name);
    Level = severityNamed(Name).value_or(Usual);
    if (Good && Name != nameOf(Level))
      fail(Where.field("severity"), "expected high, medium or low");
  }
  void indexes(StringRef Key, std::vector<unsigned> &List, size_t Most) {
    std::vector<uint64_t> Read;
    readExact(Key, Read);
    if (any_of(Read, [&](uint64_t Index) { return Index > Most; }))
      fail(Where.field(Key), "number too large");
    List.assign(Read.begin(), Read.end());
  }
  bool has(StringRef Key, bool = true) const {
    return Good && Object->get(Key);
  }

  bool Good = true;

private:
  void fail(json::Path At, StringLiteral Message) {
    At.report(Message);
    Good = false;
  }
  const json::Value *find(StringRef Key) {
    if (Good && !Object->get(Key))
      fail(Where.field(Key), "missing value");
    return Good ? Object->get(Key) : nullptr;
  }
  /// Prefers the twin member, and says whether there was one.
  template <typename Value> bool readExact(StringRef Key, Value &Member) {
    const json::Value *Twin =
        Good ? Object->get((Key + ExactSuffix).str()) : nullptr;
    if (const json::Value *Found = Twin ? Twin : find(Key))
      Good = fromJSON(*Found, Member, Where.field(Key));
    return Twin;
  }

  const json::Object *Object;
  json::Path Where;
};

} // namespace

void printJson(const Report &All, raw_ostream &Out) {
  json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", JsonVersion);
    Writer Pass{Json};
    members(Pass, const_cast<Report &>(All));
  });
  Out << '\n';
}

/// LLVM's parser recurses, so deep nesting would overflow the stack.
static bool nestsTooDeeply(StringRef Text) {
  constexpr int Deepest = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= Deepest; ++I) {
    const char Byte = Text[I];
    I += Byte == '\\';
    InString ^= Byte == '"';
    if (!InString)
      Depth += (Byte == '[' || Byte == '{') - (Byte == ']' || Byte == '}');
  }
  return Depth > Deepest;
}

Expected<Report> parseJson(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(Text))
    return createStringError("it nests too deeply");
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return Parsed.takeError();
  json::Path::Root Faults("report");
  Reader Pass(*Parsed, Faults);
  unsigned Version = 0;
  Pass("version", Version);
  if (Pass.Good && Version != JsonVersion)
    return createStringError("it has version %u, and this cuda-tidy reads %u",
                             Version, JsonVersion);
  Report Out;
  members(Pass, Out);
  if (!Pass.Good)
    return Faults.getError();
  if (Out.Part.Index < 1 || Out.Part.Index > Out.Part.Count)
    return createStringError("there is no shard %u/%u", Out.Part.Index,
                             Out.Part.Count);
  return Out;
}

} // namespace cudatidy::report
